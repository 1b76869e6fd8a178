"""Turn what an operation returns into text and JSON."""
