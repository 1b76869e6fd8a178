"""A game's pieces for another program."""
