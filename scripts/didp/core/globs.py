"""Path patterns: `*` and `?` stay within a folder, `**` crosses folders."""

import re
from collections.abc import Iterable

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_pattern(path: str) -> bool:
    return "*" in path or "?" in path


def compile_globs(patterns: Iterable[str]) -> re.Pattern[str]:
    """A pattern that names a folder also matches all that is in it."""
    alternatives = "|".join(_translate(pattern) for pattern in patterns) or "(?!)"
    return re.compile(rf"(?:{alternatives})(?:/|\Z)", re.DOTALL)


def _translate(pattern: str) -> str:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", pattern.removeprefix("./").rstrip("/"))
    return "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
