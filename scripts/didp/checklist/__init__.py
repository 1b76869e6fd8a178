"""Work on STATE.md: one box for each checkpoint, round after round."""
