"""What is done on the way into and out of a game's checkpoints."""
