"""A text with git's conflict markers, as what is agreed and what is not."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_HUNK = re.compile(
    r"^<{7}(?: .*)?\n(?P<first>(?:.*\n)*?)(?:\|{7}(?: .*)?\n(?P<base>(?:.*\n)*?))?"
    r"={7}\n(?P<second>(?:.*\n)*?)>{7}(?: .*)?(?:\n|\Z)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Hunk:
    first: str
    base: str | None  # None: the markers do not show it
    second: str

    @property
    def only_adds(self) -> bool:
        return self.base is not None and not self.base.strip()

    def marked(self) -> str:
        base = "" if self.base is None else f"|||||||\n{self.base}"
        return f"<<<<<<<\n{self.first}{base}=======\n{self.second}>>>>>>>\n"


def hunks(text: str) -> list[Hunk]:
    return [Hunk(**found.groupdict()) for found in _HUNK.finditer(text)]


def settled(text: str, settle: Callable[[Hunk], str]) -> str:
    return _HUNK.sub(lambda found: settle(Hunk(**found.groupdict())), text)
