"""Carry a change over to a file of a game. JSON is merged by its keys, and the rest by lines."""

import json
from typing import Any

from didp.system.three_way import Resolution, merge_lines, same_text, three_way

__all__ = ["carry_over", "same_text"]

_ABSENT = object()


def carry_over(path: str, base: bytes | None, mine: bytes | None, new: bytes | None) -> Resolution:
    """`three_way`, with the merge that suits the file at `path`."""
    merge = _merge_json if path.endswith(".json") else merge_lines
    return three_way(base, mine, new, merge)


def _merge_json(base: bytes, mine: bytes, new: bytes) -> Resolution:
    """Merge by keys, since two packages that are added side by side are a conflict for git."""
    try:
        value = _merged_value(json.loads(mine), json.loads(base), json.loads(new))
        text = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
        return Resolution("merged", text.encode())
    except ValueError:
        return merge_lines(base, mine, new)


def _merged_value(mine: Any, base: Any, new: Any) -> Any:
    if mine in (base, new):
        return new
    if new == base:
        return mine
    if not all(isinstance(each, dict) for each in (mine, base, new)):
        raise ValueError("both sides changed one value")
    values = {
        key: _merged_value(*(side.get(key, _ABSENT) for side in (mine, base, new)))
        for key in mine | new
    }
    return {key: value for key, value in values.items() if value is not _ABSENT}
