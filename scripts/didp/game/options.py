"""What a game could get next, in the order in which it is offered."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from didp.text.naming import words

Origin = Literal["fix", "backlog", "new idea", "from the bots"]  # the most urgent first
REMOVED = "tried and removed"
_BRACKETS = re.compile(r"(\s*\([^()]*\))+\s*$")
_OUR_NOTES = re.compile(rf"\((?:[^()]*\bphase \d+|\d+|{REMOVED})\)", re.IGNORECASE)


@dataclass(frozen=True)
class Option:
    kind: Origin
    text: str


def same_work(one: str, other: str) -> bool:
    """The same words, though one may lack the other's closing brackets or be clipped."""
    one, other = (_OUR_NOTES.sub("", text).strip() or text for text in (one, other))
    return _is_short_for(one, other) or _is_short_for(other, one)


def _is_short_for(short: str, full: str) -> bool:
    said = words(short) or short
    if short.endswith("...") and words(full).startswith(said):
        return True
    return said in (words(full) or full, words(_BRACKETS.sub("", full)))


def ranked(options: list[Option]) -> list[Option]:
    """The first is the recommended one."""
    kept: list[Option] = []
    for option in sorted(options, key=lambda option: get_args(Origin).index(option.kind)):
        if not any(same_work(option.text, earlier.text) for earlier in kept):
            kept.append(option)
    return kept
