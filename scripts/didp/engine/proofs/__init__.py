"""One module for each kind of proof, named as in workflow.yaml.

Each has `prove(trial, arguments) -> list[Finding]`. A proof reads, and never stages a write.
One that takes arguments, or needs documents or a certain store, says so in `USAGE`.
"""
