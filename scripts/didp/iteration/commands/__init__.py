"""The commands that only an iteration has."""
