"""Add or remove one member of a JSON text, leaving every other character where it is."""

import json
import re
from typing import Any, NamedTuple

from didp.text.decoding import FormatError

Keys = list[str]  # the way to a member. In an array, a member's key is its value.
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: Any
    start: int
    value_start: int
    end: int


def parse_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise FormatError("bad_json", error.lineno, "this is not plain JSON", "") from error
    if not isinstance(value, dict):
        raise FormatError("bad_json", None, "this is not a JSON object", "")
    return value


def add(text: str, keys: Keys, value: object) -> str:
    """Put the member last in its container, laid out like its neighbours."""
    opening = _container(text, keys[:-1])
    members, closing = _members(text, opening)
    unit = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    outer = "\n" + unit * (len(keys) - 1)
    gap = text[opening + 1 : members[0].start] if members else outer + unit
    written = json.dumps(value, indent=unit if "\n" in gap else None).replace("\n", gap)
    if text[opening] == "{":
        written = f"{json.dumps(keys[-1])}: {written}"
    if members:
        return f"{text[: members[-1].end]},{gap or ' '}{written}{text[members[-1].end :]}"
    return f"{text[: opening + 1]}{gap}{written}{outer}{text[closing:]}"


def remove(text: str, keys: Keys) -> str:
    opening = _container(text, keys[:-1])
    members, closing = _members(text, opening)
    index = max(n for n, member in enumerate(members) if member.key == keys[-1])
    if len(members) == 1:
        return text[: opening + 1] + text[closing:]
    if index == 0:
        return text[: members[0].start] + text[members[1].start :]
    return text[: members[index - 1].end] + text[members[index].end :]


def _container(text: str, keys: Keys) -> int:
    position = text.index("{")
    for key in keys:
        position = next(m.value_start for m in _members(text, position)[0] if m.key == key)
    return position


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the object or array at `opening`, and where it closes."""
    members, start = [], _skip(text, opening + 1)
    while text[start] not in "]}":
        key, end = _DECODER.raw_decode(text, start)
        value_start = _skip(text, end) if text[opening] == "{" else start
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(text, end)
    return members, start


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise FormatError("bad_json", None, "a key is given twice", "")
    return found
