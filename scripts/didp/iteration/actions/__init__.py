"""What is done on the way into and out of an iteration's checkpoints."""
