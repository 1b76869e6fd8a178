"""How to doctor the tests of each runner. Every module has the same five names.

- `REMARK`: a comment to add to the source.
- `edit(text, path, name, way, anywhere)`: the file with one test skipped, emptied or bent.
- `placeholder(source, test, files)`: text to append to files, so that a test needs a new function.
- `tests(root)`: the tests and their helper functions, as nodes.
- `without_assertions(test)`: the edits that take a test's assertions out and keep its calls.

Those of compiled languages also have `test_at(text, line)`, for a test that does not build.
"""

from doctors import cargo, go, jest, pytest, tape

DOCTORS = {"pytest": pytest, "tape": tape, "jest": jest, "vitest": jest, "go": go, "cargo": cargo}
