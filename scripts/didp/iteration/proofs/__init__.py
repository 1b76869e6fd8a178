"""The proofs of an iteration."""
