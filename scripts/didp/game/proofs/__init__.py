"""The proofs of a game."""
