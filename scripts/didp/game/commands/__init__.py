"""The commands that only a game has."""
