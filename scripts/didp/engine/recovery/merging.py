"""Merge two branches' versions of one of didp's files. Git's driver and `recover` share this."""

from dataclasses import dataclass, fields, replace
from itertools import takewhile
from typing import Any

from didp.engine.kind import Kind
from didp.engine.model.round import Round
from didp.engine.recovery.journals import as_journal, joined, salvage, tidied
from didp.engine.recovery.protocol import MergeRule
from didp.engine.recovery.states import Version, readable
from didp.engine.storage.project import Project
from didp.system.git import merge_file
from didp.text.conflicts import Hunk, hunks, settled
from didp.text.decoding import decode


@dataclass(frozen=True)
class Sides:
    base: bytes
    mine: bytes  # this branch's: in a rebase, what git calls theirs
    other: bytes


def merged(kind: Kind[Any], path: str, sides: Sides, *, insist: bool) -> bytes | None:
    """None if a person has to decide. With `insist`, conflicts in prose are decided here."""
    rule = kind.recovery().merge_rules([path])[path]
    if rule == "state":
        return _merged_state(kind, sides)
    if rule == "generated":
        return sides.mine if insist else None
    if rule != "journal":
        return _merged_prose(rule, sides, insist)
    mine, other = salvage(kind, path, sides.mine), salvage(kind, path, sides.other)
    is_ours = mine.events or other.events  # another tool may keep a file of this name
    is_usable = insist or (mine.sound and other.sound)
    if not is_ours or not is_usable or kind.recovery().collide(mine.events, other.events):
        return None
    return as_journal(joined(other.events, mine.events))


def _merged_state(kind: Kind[Any], sides: Sides) -> bytes | None:
    # A project of its own, since what is staged here is never committed.
    store, path = type(kind.store)(Project(kind.store.project.root)), kind.store.path
    base, mine, other = (readable(store, data) for data in (sides.base, sides.mine, sides.other))
    if not mine or not other:
        return None
    if _name(mine) != _name(other):
        ours, theirs = mine.round, other.round
        gives_way = not ours or (theirs and kind.recovery().gives_way(ours, theirs))
        return other.data if gives_way else mine.data
    shared = base if base and _name(base) == _name(mine) else None
    text = _with_markers(sides)
    if shared and not hunks(text) and (clean := readable(store, decode(mine.data).encode(text))):
        return clean.data
    if not mine.round or not other.round:
        return mine.data
    store.files.write_bytes(path, mine.data)
    both = _both(shared.round if shared else None, mine.round, other.round)
    store.write(mine.round, tidied(store, both))
    return store.files.read_bytes(path)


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


def _merged_prose(rule: MergeRule, sides: Sides, insist: bool) -> bytes | None:
    text = _with_markers(sides)
    if rule == "entries":
        text = settled(text, _line_by_line)
    if not insist and not all(hunk.only_adds for hunk in hunks(text)):
        return None

    def settle(hunk: Hunk) -> str:
        # Two answers to one question cannot both stand, but two entries in a list can.
        if rule == "answers" and not hunk.only_adds:
            return hunk.second
        first, second = hunk.first.splitlines(True), hunk.second.splitlines(True)
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
        rest = second[len(list(shared)) :]
        if rule == "entries":
            rest = [line for line in rest if line not in first or not line.strip()]
        gap = "\n" if rest and rest[0].startswith("#") and first and first[-1].strip() else ""
        return hunk.first + gap + "".join(rest)

    return decode(sides.mine).encode(settled(text, settle))


def _line_by_line(hunk: Hunk) -> str:
    """Merge edits of neighbouring lines, which git calls a conflict. Added lines stay marked."""
    base, first, second = (s.splitlines(True) for s in (hunk.base or "", hunk.first, hunk.second))
    rows = list(zip(base, first, second, strict=False))
    if hunk.only_adds or len(rows) < len(base) or any(len(set(row)) == 3 for row in rows):
        return hunk.marked()
    agreed = "".join(two if one == old else one for old, one, two in rows)
    return agreed + Hunk("".join(first[len(base) :]), "", "".join(second[len(base) :])).marked()


def _with_markers(sides: Sides) -> str:
    texts = [decode(data).text for data in (sides.other, sides.base, sides.mine)]
    other, base, mine = (text.encode() for text in texts)
    return merge_file(other, base, mine, style="diff3").content.decode()
