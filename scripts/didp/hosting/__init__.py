"""Run a game for players at several devices."""
