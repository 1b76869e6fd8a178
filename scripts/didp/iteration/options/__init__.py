"""Options that this package adds to `start`."""
