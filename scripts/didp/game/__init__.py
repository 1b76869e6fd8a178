"""A board game, from the interview to a playtest."""
