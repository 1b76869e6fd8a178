"""The designer's spreadsheet of cards, and the files that the game gets from it."""
