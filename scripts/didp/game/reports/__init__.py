"""What players send back: a game saved with the Report button, and a finished game's record."""
