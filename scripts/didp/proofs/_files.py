"""What several proofs ask about files."""

import os

from didp.core.claims import Finding, unmet
from didp.core.globs import compile_globs, is_pattern
from didp.core.ledger import Hashes
from didp.core.problems import Problem, located
from didp.stores.work import Work
from didp.system.hashing import combined_hash

_MOST_LISTED = 200
WHOLE = "*"  # in a baseline: one hash for more files than a journal line should list


def absence(work: Work, path: str) -> str | None:
    """Why `path` (a file, a folder or a pattern) does not count as there, if it does not."""
    if not work.files.is_inside(path):
        return "leads out of the project"
    if path in work.files.staged:
        return None if work.files.staged[path] else "is missing"
    place = os.path.join(work.project.root, path)
    if os.path.isfile(place):
        with open(place, "rb") as file:
            return None if file.read(4096).strip() or file.read(1) else "is empty"
    if not os.path.isdir(place) and not is_pattern(path):
        return "is missing"
    wanted = compile_globs([path])
    matches = (name for name in work.tree.files if name != path and wanted.match(name))
    return None if any(not absence(work, name) for name in matches) else "has no file with content"


def missing_file(path: str, why: str) -> Finding:
    fix = "Put it back, or run `didp resume` to take up the step that makes it."
    return unmet(Problem("file_missing", f"{path} {why}", fix, path), firm=True)


def flaw(path: str, line: int | None, cause: str, fix: str, code: str = "bad_document") -> Finding:
    return unmet(located(code, path, line, cause, f"{fix} Then run `didp advance`."))


def baseline(work: Work, pattern: str) -> Hashes:
    files = work.tree.content([pattern])
    return files if len(files) <= _MOST_LISTED else {WHOLE: combined_hash(files)}
