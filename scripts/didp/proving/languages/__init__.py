"""One small file for each language that didp can parse: what is a test, and what can be spoiled."""
