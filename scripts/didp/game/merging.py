"""Carry a change over to a file that somebody else has edited."""

import json
from contextlib import suppress
from typing import Any

from didp.system.git import merge_texts

_ABSENT = object()


def same_text(one: bytes | None, other: bytes | None) -> bool:
    """Git and editors change line ends, which is no edit."""
    return _unix(one) == _unix(other)


def merged(path: str, mine: bytes, base: bytes, new: bytes) -> bytes | None:
    """`mine`, with the change from `base` to `new`. None if they disagree, or git is missing."""
    if same_text(mine, base) or same_text(mine, new):
        return new
    if path.endswith(".json"):
        # Two packages that are added side by side would be a conflict for git.
        with suppress(ValueError):
            value = _merged_value(*map(json.loads, (mine, base, new)))
            return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
    try:
        # Latin-1 takes any bytes there and back unchanged.
        text = merge_texts(*(t.decode("latin-1").replace("\r\n", "\n") for t in (mine, base, new)))
    except OSError:
        return None
    return None if "<<<<<<< first" in text.split("\n") else text.encode("latin-1")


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


def _unix(data: bytes | None) -> bytes | None:
    return data and data.replace(b"\r\n", b"\n")
