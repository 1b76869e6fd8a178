"""One module for each target of `didp setup`: the only code that edits a user's own settings.

Each has a docstring (its help), `apply(setup)` and `undo(setup)`. Both stage their changes through
the `Setup` and have no other effect, so a dry run is the same code without the commit. Both may
be run twice, and `undo` must be quiet where `apply` never ran.
"""
