"""Path patterns: `*` and `?` stay within a folder, `**` crosses folders, `{a,b}` is either."""

import re
from collections.abc import Iterable

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_CHOICE = re.compile(r"(\{[^{},]*,[^{}]*\})")


def is_pattern(path: str) -> bool:
    return "*" in path or "?" in path


def compile_globs(patterns: Iterable[str]) -> re.Pattern[str]:
    """A pattern that names a folder also matches all that is in it."""
    alternatives = "|".join(_translate(pattern) for pattern in patterns) or "(?!)"
    return re.compile(rf"(?:{alternatives})(?:/|\Z)", re.DOTALL)


def overlap(first: str, second: str) -> bool:
    """One of the two files, folders or patterns takes in the other."""
    return bool(compile_globs([first]).match(second) or compile_globs([second]).match(first))


def _translate(pattern: str) -> str:
    if pattern.rstrip("/") == ".":
        return ".*"
    parts = _CHOICE.split(pattern.removeprefix("./").rstrip("/"))
    return "".join(_choice(part) if n % 2 else _wild(part) for n, part in enumerate(parts))


def _choice(braces: str) -> str:
    """The braces themselves match too, since a file may be named so."""
    return f"(?:{'|'.join(map(_wild, [braces, *braces[1:-1].split(',')]))})"


def _wild(text: str) -> str:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", text)
    return "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
