"""A game that a player saved with the Report button."""
