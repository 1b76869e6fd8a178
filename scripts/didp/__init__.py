"""didp: the state is a claim, checked against the files before anyone builds on it."""

__version__ = "0.2.0"
