"""Change values in a YAML text, and leave every other byte as it is."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import yaml

from didp.text.decoding import FormatError
from didp.text.yaml_tree import Node, as_text, parse

Value = str | bool | int | date | list[str] | dict[str, Any] | None
Splice = tuple[int, int, str]  # from, to, and what goes there
_NEEDS_QUOTES = re.compile("^[-+.0-9]|^[yYnN]$|[\t\n\r\x85\u2028\u2029\ufeff]")
_COMMENT = re.compile("#.*")
_COLON = re.compile(r"\s*:")


class _Patch(dict[str, Any]):
    """Changes to some keys of a mapping, where a plain dict would replace all of it."""


def set_value(text: str, path: tuple[str, ...], value: Value) -> str:
    return set_values(text, {path: value})


def set_values(text: str, values: Mapping[tuple[str, ...], Value]) -> str:
    root, patch = parse(text), _Patch()
    for (*parents, name), value in values.items():
        branch = patch
        for parent in parents:
            branch = branch.setdefault(parent, _Patch())
        branch[name] = value
    if root.kind == "map":
        edited = _spliced(text, list(_patch(text, root, patch)))
    else:
        edited = (text.rstrip() + _block(patch, "")).lstrip("\n") + "\n"
    return _verified(edited, _patched(root, patch), root.line_of(*next(iter(values), ())))


def remove_key(text: str, key: str) -> str:
    """Take a top-level key and its value out."""
    root = parse(text)
    if (key := root.spelling(key)) not in root.keys:
        return text
    if root.flow:
        return set_value(text, (key,), None)
    start, end = _line_start(text, root.keys[key].start), _line_end(text, root.values[key].end)
    kept = "".join(f"{comment}\n" for comment in _comments(text, root.values[key], start, end))
    rest = {name: value for name, value in root.plain().items() if name != key}
    return _verified(text[:start] + kept + text[end + 1 :], rest or None, root.line_of(key))


def _verified(edited: str, expected: Any, line: int) -> str:
    """Read the edit back, so that a wrong one never reaches the disk."""
    with suppress(FormatError):
        if _trimmed(parse(edited).plain()) == _trimmed(expected):
            return edited
    cause = "the file is laid out in a way that didp cannot edit"
    raise FormatError("bad_layout", line, cause, "Write one `key: value` on each line.")


def _spliced(text: str, splices: list[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def _patch(text: str, parent: Node, patch: _Patch) -> Iterator[Splice]:
    added = {}
    for wanted, value in patch.items():
        node = parent.values.get(name := parent.spelling(wanted))
        if node is None:
            added[name] = value
        elif isinstance(value, _Patch) and node.kind == "map":
            yield from _patch(text, node, value)
        elif node.plain() != _as_read(value):
            yield from _replace(text, parent, name, value)
    if added and parent.flow:
        at = max((node.end for node in parent.values.values()), default=parent.start + 1)
        yield at, at, (", " if parent.values else "") + _inline(added)[1:-1]
    elif added:
        at = _line_end(text, parent.end)
        yield at, at, _block(added, _indent(text, parent.start))


def _replace(text: str, parent: Node, name: str, value: Value) -> Iterator[Splice]:
    key, node = parent.keys[name], parent.values[name]
    if not (found := _COLON.match(text, key.end)):  # as in `{summary, risks: []}`
        yield key.end, key.end, f": {_inline(value, parent.flow)}"
        return
    colon, indent = found.end(), _indent(text, key.start)
    end = node.end if node.end > node.start else colon
    if node.kind == "list" and not node.flow and isinstance(value, list):
        yield colon, colon, "" if value else " []"
        yield from _edit_items(text, node, value)
        return
    stays_inline = parent.flow or (node.flow and bool(node.items))
    opens_block = isinstance(value, list | dict) and bool(value) and not stays_inline
    if opens_block:
        yield colon, end, ""
    else:
        gap = text[colon : node.start] if node.line == key.line and end > colon else " "
        yield colon, end, gap + _inline(value, parent.flow)
    below = "".join(f"\n{indent}{comment}" for comment in _comments(text, node, colon, end))
    if opens_block and isinstance(value, list | dict):
        below += _block(value, indent + "  ")
    if parent.flow:
        yield end, end, below and f"{below}\n{indent}"
    else:
        yield _line_end(text, end), _line_end(text, end), below


def _edit_items(text: str, node: Node, wanted: list[str]) -> Iterator[Splice]:
    """Items that stay keep their lines. Each span starts at the line break before its dash."""
    indent = _indent(text, text.index("-", node.start))
    dash = re.compile(f"\n{indent}-")
    places: dict[str, deque[int]] = defaultdict(deque)
    for place, item_text in enumerate(wanted):
        places[item_text].append(place)
    written, end = 0, _line_start(text, node.start) - 1
    for item in node.items:
        found = dash.search(text, end)
        start, end = found.start() if found else end, _line_end(text, item.end)
        later = places[as_text(item.plain())]
        while later and later[0] < written:
            later.popleft()
        if later:
            yield start, start, _block(wanted[written : later[0]], indent)
            written = later[0] + 1
        else:
            yield start, end, "".join(f"\n{indent}{c}" for c in _comments(text, item, start, end))
    yield end, end, _block(wanted[written:], indent)


def _comments(text: str, node: Node, start: int, end: int) -> list[str]:
    """The comments between `start` and `end`, to keep when `node` is replaced."""
    found = []
    for scalar in _scalars(node):
        # The header of a folded scalar may have a comment too.
        stop = _line_end(text, scalar.start) if scalar.folded else scalar.start
        found += _COMMENT.findall(text, start, min(stop, end))
        start = scalar.end
    return found + _COMMENT.findall(text, start, end)


def _scalars(node: Node) -> Iterator[Node]:
    if node.kind == "scalar":
        yield node
    for item in node.items:
        yield from _scalars(item)
    for name, value in node.values.items():
        yield node.keys[name]
        yield from _scalars(value)


def _block(value: list[str] | dict[str, Any], indent: str) -> str:
    if isinstance(value, list):
        return "".join(f"\n{indent}- {_inline(item)}" for item in value)
    return "".join(
        f"\n{indent}{name}:{_block(item, indent + '  ')}"
        if item and isinstance(item, list | dict)
        else f"\n{indent}{name}: {_inline(item)}"
        for name, item in value.items()
    )


def _inline(value: Value, flow: bool = False) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_inline(item, flow=True) for item in value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k}: {_inline(v, flow=True)}" for k, v in value.items()) + "}"
    style = '"' if isinstance(value, str) and _NEEDS_QUOTES.search(value) else None
    listed = yaml.safe_dump(
        [value], default_style=style, default_flow_style=flow, allow_unicode=True, width=sys.maxsize
    )
    return listed[1:-2] if flow else listed[2:-1]


def _as_read(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_read(item) for key, item in value.items()}
    return str(value).lower() if isinstance(value, bool | int | date) else value


def _trimmed(data: Any) -> Any:
    """The data as its readers take it: list items are text, and no value ends in a break."""
    if isinstance(data, dict):
        return {key: _trimmed(item) for key, item in data.items()}
    if isinstance(data, list):
        return [as_text(item) for item in data]
    return data.strip() if isinstance(data, str) else data


def _patched(node: Node, patch: _Patch) -> dict[str, Any]:
    data = node.plain() if node.kind == "map" else {}
    for wanted, value in patch.items():
        inner = node.values.get(name := node.spelling(wanted))
        merges = inner is not None and isinstance(value, _Patch)
        data[name] = _patched(node.values[name], value) if merges else _as_read(value)
    return data


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _indent(text: str, offset: int) -> str:
    return " " * (offset - _line_start(text, offset))
