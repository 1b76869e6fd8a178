"""Merge two branches' versions of one of didp's files. Git's driver and `recover` share this."""

import re
from dataclasses import dataclass, fields, replace
from itertools import takewhile
from typing import Any

from didp.checklist.store import HISTORY_PATH, JOURNAL_PATH, ChecklistStore
from didp.engine.model.round import Round
from didp.engine.recovery.journals import as_journal, joined, salvage, tidied
from didp.engine.recovery.states import Version, readable
from didp.engine.storage.project import Project
from didp.game.design_store import DESIGN_PATH
from didp.iteration.layout import ROADMAP_PATH, record_of
from didp.iteration.store import IterationStore
from didp.system.git import merge_texts
from didp.text.conflicts import Hunk, hunks, settled
from didp.text.decoding import decode

STATES: dict[str, type[IterationStore] | type[ChecklistStore]] = {
    IterationStore.path: IterationStore,
    ChecklistStore.path: ChecklistStore,
}
PROSE = (ROADMAP_PATH, DESIGN_PATH, HISTORY_PATH)
ITERATION_JOURNAL = re.compile(r"specs/([^/]+)/journal\.jsonl")


@dataclass(frozen=True)
class Sides:
    base: bytes
    mine: bytes  # this branch's: in a rebase, what git calls theirs
    other: bytes


def merged(project: Project, path: str, sides: Sides, *, insist: bool) -> bytes | None:
    """None if it takes a judgement. With `insist`, prose is settled all the same."""
    if path in STATES:
        return merged_state(project, path, sides)
    if path == JOURNAL_PATH or ITERATION_JOURNAL.fullmatch(path):
        mine, other = salvage(path, sides.mine), salvage(path, sides.other)
        is_ours = mine.events or other.events  # other tools keep folders in specs/ too
        if not is_ours or collide(path, sides) or not (insist or (mine.sound and other.sound)):
            return None
        return as_journal(joined(other.events, mine.events))
    return _merged_prose(path, sides, insist)


def collide(path: str, sides: Sides) -> bool:
    """Two iterations that were begun apart, and got the same id."""
    mine, other = (salvage(path, data).events[:1] for data in (sides.mine, sides.other))
    starts = [event for event in (*mine, *other) if event["event"] == "start"]
    return path != JOURNAL_PATH and len(starts) == 2 and starts[0] != starts[1]


def merged_state(project: Project, path: str, sides: Sides) -> bytes | None:
    store = STATES[path](Project(project.root))  # what is staged here is never committed
    base, mine, other = (readable(store, data) for data in (sides.base, sides.mine, sides.other))
    if not mine or not other:
        return None
    if _name(mine) != _name(other):
        return other.data if gives_way(project, mine.round, other.round) else mine.data
    shared = base if base and _name(base) == _name(mine) else None
    text = _with_markers(sides)
    if shared and not hunks(text) and (clean := readable(store, decode(mine.data).encode(text))):
        return clean.data
    if not mine.round or not other.round:
        return mine.data
    store.files.write_bytes(path, mine.data)
    both = _both(shared.round if shared else None, mine.round, other.round)
    store.write(mine.round, tidied(project, both))
    return store.files.read_bytes(path)


def gives_way(project: Project, mine: Round | None, other: Round | None) -> bool:
    """This branch's work goes on. Only once it has ended does the other's take its place."""
    if mine is None or other is None:
        return mine is None
    if project.workflow(mine.workflow).store == "checklist":
        return mine.complete and other.number > mine.number
    return _has_ended(project, mine) and not _has_ended(project, other)


def _has_ended(project: Project, round: Round) -> bool:
    sequence = project.workflow(round.workflow).sequence()
    if round.complete or round.first_open(sequence) != sequence[-1]:
        return round.complete
    return project.is_on_base_branch(record_of(round.id))


def _name(version: Version) -> tuple[str, str] | None:
    return (version.round.id, version.round.title) if version.round else None


def _both(base: Round | None, mine: Round, other: Round) -> Round:
    """One round that went on in two places. Its claims are proven again, like any others."""
    ahead, behind = sorted((mine, other), key=lambda round: -len(round.claimed))
    values: dict[str, Any] = {}
    for name in (each.name for each in fields(Round)):
        old, first, second = getattr(base, name, None), getattr(ahead, name), getattr(behind, name)
        if base and old in (first, second):
            values[name] = second if first == old else first
        elif isinstance(first, list) and not name.startswith("criteria"):
            gone = set(old or ()) - (set(first) & set(second))
            items = [*first, *(item for item in second if item not in first)]
            values[name] = [item for item in items if item not in gone]
    if not base:
        values["auto_advance"] = mine.auto_advance and other.auto_advance
    return replace(ahead, **values)


def _merged_prose(path: str, sides: Sides, insist: bool) -> bytes | None:
    text = _with_markers(sides)
    if not insist and not all(hunk.only_adds for hunk in hunks(text)):
        return None

    def settle(hunk: Hunk) -> str:
        # Two answers to one question cannot both stand, but two entries in a list can.
        if path == DESIGN_PATH and not hunk.only_adds:
            return hunk.second
        first, second = hunk.first.splitlines(True), hunk.second.splitlines(True)
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
        rest = second[len(list(shared)) :]
        if path == ROADMAP_PATH:
            rest = [line for line in rest if line not in first or not line.strip()]
        gap = "\n" if rest and rest[0].startswith("#") and first and first[-1].strip() else ""
        return hunk.first + gap + "".join(rest)

    return decode(sides.mine).encode(settled(text, settle))


def _with_markers(sides: Sides) -> str:
    return merge_texts(*(decode(data).text for data in (sides.other, sides.base, sides.mine)))
