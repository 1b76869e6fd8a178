"""Resolve what a merge or a rebase left in didp's files.

Nothing is journalled: git records the merge, and a new event would clash with the next commit.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from didp.engine.kind import Kind
from didp.engine.recovery.journals import replayed_round, salvage
from didp.engine.recovery.merging import Sides, merged
from didp.engine.recovery.protocol import MergeRule
from didp.engine.recovery.report import RecoveryReport
from didp.engine.recovery.states import readable
from didp.engine.session import kinds_in
from didp.engine.storage.project import Project
from didp.system.problems import Unreadable
from didp.text.conflicts import hunks, settled
from didp.text.decoding import FormatError, decode


def resolve_conflicts(report: RecoveryReport) -> None:
    project = report.project
    unmerged = project.git.unmerged()
    for kind in kinds_in(project).values():
        recovery = kind.recovery()
        rules = recovery.merge_rules(unmerged)
        for path in (path for path in unmerged if rules.get(path) == "journal"):
            if sides := _sides(report, path, in_index=True):
                mine, other = (salvage(kind, path, d).events for d in (sides.mine, sides.other))
                if recovery.collide(mine, other):
                    recovery.separate(report, path)
        # The state comes last, since it may have to be read back from its journal.
        for path in sorted(rules, key=lambda path: rules[path] == "state"):
            if path not in report.resolved and project.files.is_inside(path):
                with suppress(FormatError):  # worse than a conflict: the rebuild deals with it
                    _resolve(report, kind, path, rules[path], in_index=path in unmerged)
    report.unresolved = [path for path in unmerged if path not in report.resolved]


def merge_for_git(root: Path, path: str, base: Path, ours: Path, theirs: Path) -> bool:
    """The merge driver: put the result in `ours`, or leave the file to git."""
    project = Project(root)
    path = path.removeprefix(project.git.prefix)
    sides = _as_sides(project, base.read_bytes(), ours.read_bytes(), theirs.read_bytes())
    for kind in kinds_in(project).values():
        with suppress(FormatError):
            is_its_own = path in kind.recovery().merge_rules([path])
            if is_its_own and (data := merged(kind, path, sides, insist=False)) is not None:
                ours.write_bytes(data)
                return True
    return False


def _resolve(
    report: RecoveryReport, kind: Kind[Any], path: str, rule: MergeRule, *, in_index: bool
) -> None:
    sides, store = _sides(report, path, in_index=in_index), kind.store
    if not sides or (data := merged(kind, path, sides, insist=True)) is None:
        return
    report.replace(path, data)
    if in_index:
        report.resolved.append(path)
    said = "took this branch's version" if rule == "generated" else "has what both branches added"
    if rule == "state" and (state := readable(store, data)):
        round = state.round
        said = f"goes on with {round.title or round.id}" if round else "is idle"
        # Outside the markers git has mixed both sides, and only the journal can part them.
        if round and not in_index and store.files.exists(journal := store.journal_path(round)):
            with suppress(Unreadable):
                store.write(round, replayed_round(store, journal, round.id) or round)
    elif rule == "answers" and merged(kind, path, sides, insist=False) is None:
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
