"""Change one value in a YAML text, and leave every other byte as it is."""

import re
import sys
from datetime import date
from difflib import SequenceMatcher
from typing import Any

import yaml

from didp.formats.text import FormatError
from didp.formats.yaml_tree import Node, as_text, parse

Value = str | bool | int | date | list[str] | dict[str, Any] | None
_NEEDS_QUOTES = re.compile("^[-+.0-9]|^[yYnN]$|[\t\n\r\x85\u2028\u2029\ufeff]")


def set_value(text: str, path: tuple[str, ...], value: Value) -> str:
    root = parse(text)
    edited = _set(text, root, path, value)
    # A splice that misjudged the layout must never reach the disk.
    expected = _merged(root.plain(), path, _as_read(value))
    if _trimmed(parse(edited).plain()) != _trimmed(expected):
        cause = f"`{'.'.join(path)}` is laid out in a way that didp cannot edit"
        raise FormatError("bad_layout", root.line_of(*path), cause, "Write one key on each line.")
    return edited


def remove_key(text: str, key: str) -> str:
    """Take a top-level key and its value out."""
    root = parse(text)
    if key not in root.keys or root.flow:
        return set_value(text, (key,), None) if key in root.keys else text
    start, end = _line_start(text, root.keys[key].start), _line_end(text, root.values[key].end)
    return text[:start] + text[end + 1 :]


def _set(text: str, parent: Node, path: tuple[str, ...], value: Value) -> str:
    name, rest = path[0], path[1:]
    if name not in parent.values:
        return _add(text, parent, name, _merged(None, rest, value))
    node = parent.values[name]
    if rest and node.kind == "map":
        return _set(text, node, rest, value)
    return _replace(text, parent, name, _merged(None, rest, value))


def _add(text: str, parent: Node, name: str, value: Value) -> str:
    if parent.flow:
        comma = ", " if parent.values else ""
        at = max((node.end for node in parent.values.values()), default=parent.start + 1)
        return f"{text[:at]}{comma}{name}: {_inline(value, flow=True)}{text[at:]}"
    indent = " " * _column(text, parent.start)
    at = _line_end(text, parent.end)
    return text[:at] + _block({name: value}, indent) + text[at:]


def _replace(text: str, parent: Node, name: str, value: Value) -> str:
    key, node = parent.keys[name], parent.values[name]
    if node.plain() == _as_read(value):
        return text
    colon = text.index(":", key.end) + 1
    if node.kind == "list" and not node.flow and isinstance(value, list):
        text = _edit_items(text, node, value)
        return text if value else f"{text[:colon]} []{text[colon:]}"
    stays_inline = parent.flow or (node.flow and bool(node.items))
    if isinstance(value, list | dict) and value and not stays_inline:
        at = _line_end(text, node.end)
        indent = " " * (_column(text, key.start) + 2)
        return text[:colon] + text[node.end : at] + _block(value, indent) + text[at:]
    same_line = node.line == key.line and node.end > node.start
    gap = text[colon : node.start] if same_line else " "
    return text[:colon] + gap + _inline(value, parent.flow) + text[node.end :]


def _edit_items(text: str, node: Node, wanted: list[str]) -> str:
    dashes = [text.rindex("-", 0, item.start) for item in node.items]
    indent = " " * _column(text, dashes[0])
    # Each span runs from the line break before an item to the end of its last line.
    spans = [
        (_line_start(text, dash) - 1, _line_end(text, item.end))
        for dash, item in zip(dashes, node.items, strict=True)
    ]
    present = [as_text(item.plain()) for item in node.items]
    steps = SequenceMatcher(None, present, wanted, autojunk=False).get_opcodes()
    for step, first, last, start, stop in reversed(steps):
        if step == "equal":
            continue
        for span_start, span_end in reversed(spans[first:last]):
            text = text[:span_start] + text[span_end:]
        at = spans[first - 1][1] if first else spans[0][0]
        text = text[:at] + _block(wanted[start:stop], indent) + text[at:]
    return text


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


def _merged(data: Any, path: tuple[str, ...], value: Any) -> Any:
    if not path:
        return value
    mapping = data if isinstance(data, dict) else {}
    return {**mapping, path[0]: _merged(mapping.get(path[0]), path[1:], value)}


def _line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _column(text: str, offset: int) -> int:
    return offset - _line_start(text, offset)
