"""Rebuild an iteration's files, and merge two versions of them."""
