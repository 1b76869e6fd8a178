"""Whether a promise was broken before the work began. In doubt, the work broke it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from didp.engine.model.claims import Finding
from didp.engine.model.config import Check
from didp.engine.proofs.context import ProofContext
from didp.engine.replay.past import Forgotten
from didp.engine.replay.runs import version_of
from didp.engine.replay.shell import shell_replay
from didp.iteration.changes import own_changes, work_files
from didp.iteration.iteration import Iteration
from didp.system.listing import NEVER_CONTENT

EXCUSED = "broken_before"  # the key of the evidence that names the command
# Folders, addresses and times differ between two runs that fail in the same way.
_VARIES = re.compile(r"(?<![\w.])/[^\s:'\"]+/|rootdir: \S+|0x[0-9a-f]+|[\d.]+ ?m?s\b|\d+\.\d+")


def failed_before(context: ProofContext[Iteration], check: Check, failure: Finding) -> bool:
    work = context.work
    # Another clone may be unable to look back, so what was found where the work was done stands.
    if any(row.get(EXCUSED) == check.run for row in work.ledger.evidence(context.checkpoint)):
        return True
    if failure.regressed or not failure.problem or _has_built_something(work):
        return False
    with suppress(Forgotten):
        past = own_changes(work)
        without_the_work = version_of(past, work_files(work, past))
        before = shell_replay(failure.check or "", check).on(context, without_the_work)
        # A command may fail in any scratch copy, so it has to be the very same failure.
        if before and before.result in ("failed", "tested nothing"):
            now = failure.problem.detail.replace(f"{work.project.root}/", "")
            return _VARIES.sub("", before.detail) == _VARIES.sub("", now)
    return False


def _has_built_something(work: Iteration) -> bool:
    """Ignored files are not put back, so a new build would bring the work into the copy."""
    began = datetime.fromisoformat(work.events()[0].at).timestamp()
    return any(os.lstat(path).st_mtime > began for path in _ignored_files(work))


def _ignored_files(work: Iteration) -> Iterator[str]:
    listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    git = work.project.git
    for name in filter(work.tree.is_content, git.paths(*listing) if git.present else ()):
        if not name.endswith("/"):
            yield os.path.join(work.project.root, name)
        for folder, folders, files in os.walk(work.project.root / name):
            folders[:] = [each for each in folders if each not in NEVER_CONTENT]
            yield from (os.path.join(folder, file) for file in files)
