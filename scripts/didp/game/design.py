"""A game's design, once it has been read. Every `status` loads this, so it imports no parser."""

import re
from dataclasses import dataclass, field
from functools import cache

from didp.text.naming import words

FIRST_PHASE, FIRST_EXAMPLES = "Initial Generation", "Examples"  # its title, and its section


@dataclass(frozen=True)
class Idea:
    text: str
    done: bool
    line: int


@dataclass(frozen=True)
class Feature:
    name: str  # in `words`
    filled: bool
    rules: dict[str, str] = field(default_factory=dict)
    title: str = ""  # as the designer wrote it; none for the first game's examples


@dataclass(frozen=True)
class Design:
    is_ours: bool = False  # another tool may keep a PROJECT.md too
    answers: dict[str, str] = field(default_factory=dict)
    features: list[Feature] = field(default_factory=list)
    ideas: list[Idea] = field(default_factory=list)

    def feature(self, title: str) -> Feature | None:
        return next((found for found in self.features if is_section_of(found.name, title)), None)

    def rules_under(self, title: str) -> dict[str, str]:
        return feature.rules if (feature := self.feature(title)) else {}


def is_section_of(heading: str, title: str) -> bool:
    """`Trading`, `Feature: Trading` and `Trading (Phase 2)` are all the section of Trading."""
    if title == FIRST_PHASE and heading == words(FIRST_EXAMPLES):
        return True
    return _essence(heading) == _essence(title)


@cache  # a report looks up every phase among all the features
def _essence(text: str) -> list[str]:
    return re.sub(r"\bphase \d+\b|\bfeature\b", "", words(text)).split()
