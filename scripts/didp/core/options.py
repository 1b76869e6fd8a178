"""What a game could get next, in the order in which it is offered."""

import re
from dataclasses import dataclass
from typing import Literal

from didp.core.naming import words

Kind = Literal["fix", "backlog", "new idea", "from the bots"]
_ORDER: tuple[Kind, ...] = ("fix", "backlog", "new idea", "from the bots")
_NOTES = re.compile(r"(\s*\([^()]*\))+\s*$")


@dataclass(frozen=True)
class Option:
    kind: Kind
    text: str


def same_work(one: str, other: str) -> bool:
    """The same words, apart from notes in brackets at the end."""
    first, second = (words(_NOTES.sub("", text)) or text for text in (one, other))
    return first == second


def ranked(options: list[Option]) -> list[Option]:
    """The first is the recommended one."""
    kept: list[Option] = []
    for option in sorted(options, key=lambda option: _ORDER.index(option.kind)):
        if not any(same_work(option.text, earlier.text) for earlier in kept):
            kept.append(option)
    return kept
