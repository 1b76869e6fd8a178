"""Resolve what a merge or a rebase left in didp's files.

Nothing is journalled: git records the merge, and a new event would clash with the next commit.
"""

import re
from contextlib import suppress
from pathlib import Path

from didp.checklist.store import HISTORY_PATH, JOURNAL_PATH, ChecklistStore
from didp.engine.recovery.journals import replayed_round
from didp.engine.recovery.merging import (
    ITERATION_JOURNAL,
    PROSE,
    STATES,
    Sides,
    collide,
    merged,
)
from didp.engine.recovery.report import RecoveryReport
from didp.engine.recovery.states import readable
from didp.engine.storage.project import Project
from didp.game.design_store import DESIGN_PATH
from didp.game.recovery import has_game
from didp.iteration.layout import ROADMAP_PATH
from didp.iteration.recovery.collisions import separate
from didp.iteration.store import IterationStore
from didp.system.problems import Unreadable
from didp.text.conflicts import hunks, settled
from didp.text.decoding import FormatError, decode

_GENERATED = re.compile(r"specs/ITER-[^/]+/(lock\.json|archive\.md)|ingests/\d{4}-[^/]+\.txt")


def resolve_conflicts(report: RecoveryReport) -> None:
    project = report.project
    unmerged = project.git.unmerged()
    for path in unmerged:
        found = ITERATION_JOURNAL.fullmatch(path)
        if found and (sides := _sides(report, path, in_index=True)) and collide(path, sides):
            separate(report, found[1])
    ours = [IterationStore.path, ROADMAP_PATH]
    ours += [ChecklistStore.path, JOURNAL_PATH, *PROSE] if has_game(ChecklistStore(project)) else []
    ours += [p for p in unmerged if ITERATION_JOURNAL.fullmatch(p) or _GENERATED.fullmatch(p)]
    # The states come last, since one may have to be read back from its journal.
    for path in sorted(dict.fromkeys(ours), key=lambda path: path in STATES):
        if path not in report.resolved and project.files.is_inside(path):
            with suppress(FormatError):  # worse than a conflict: the rebuild deals with it
                _resolve(report, path, in_index=path in unmerged)
    report.unresolved = [path for path in unmerged if path not in report.resolved]


def merge_for_git(root: Path, path: str, base: Path, ours: Path, theirs: Path) -> bool:
    """The merge driver: put the result in `ours`, or leave the file to git."""
    project = Project(root)
    path = path.removeprefix(project.git.prefix)
    sides = _as_sides(project, base.read_bytes(), ours.read_bytes(), theirs.read_bytes())
    if path in (DESIGN_PATH, HISTORY_PATH) and not has_game(ChecklistStore(project)):
        return False
    with suppress(FormatError):
        if (data := merged(project, path, sides, insist=False)) is not None:
            ours.write_bytes(data)
            return True
    return False


def _resolve(report: RecoveryReport, path: str, *, in_index: bool) -> None:
    project = report.project
    if not (sides := _sides(report, path, in_index=in_index)):
        return
    generated = _GENERATED.fullmatch(path)
    data = sides.mine if generated else merged(project, path, sides, insist=True)
    if data is None:
        return
    report.replace(path, data)
    report.resolved += [path] * in_index
    said = "took this branch's version" if generated else "has what both branches added"
    if path in STATES and (state := readable(store := STATES[path](project), data)):
        round = state.round
        said = f"goes on with {round.title or round.id}" if round else "is idle"
        # Outside the markers git has mixed both sides, and only the journal can part them.
        journal = round and not in_index and store.journal_path(round)
        if round and journal and project.files.exists(journal):
            with suppress(Unreadable):
                store.write(round, replayed_round(project, journal, round.id) or round)
    elif path == DESIGN_PATH and merged(project, path, sides, insist=False) is None:
        report.lost.append(f"{path}: the other branch's wording, where both changed one passage")
    report.say(path, "merge", said)


def _sides(report: RecoveryReport, path: str, *, in_index: bool) -> Sides | None:
    """None unless the file has markers: what a person has resolved by hand stays."""
    project, text = report.project, report.remains_of(path).replace("\r\n", "\n")
    if not hunks(text):
        return None
    if in_index:
        base, ours, theirs = (project.git.content(f":{stage}", path) or b"" for stage in "123")
        return _as_sides(project, base, ours, theirs)
    saved = decode(report.bytes_of(path))
    base = saved.encode(settled(saved.text, lambda hunk: hunk.base or ""))
    ours = saved.encode(settled(saved.text, lambda hunk: hunk.first))
    theirs = saved.encode(settled(saved.text, lambda hunk: hunk.second))
    return _as_sides(project, base, ours, theirs)


def _as_sides(project: Project, base: bytes, ours: bytes, theirs: bytes) -> Sides:
    return Sides(base, theirs, ours) if project.git.is_rebasing() else Sides(base, ours, theirs)
