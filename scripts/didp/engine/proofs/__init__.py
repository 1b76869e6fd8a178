"""A proof is a function `(context, arguments) -> list[Finding]`. It never stages a write."""
