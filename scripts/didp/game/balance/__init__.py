"""What bots find when they play a game many times."""
