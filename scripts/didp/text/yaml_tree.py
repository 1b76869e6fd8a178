"""YAML as a tree that remembers where each value stands.

Every scalar stays text, so `no`, `1.10` and `010` are what their writer typed.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from didp.text.decoding import FormatError, line_at, refuse_conflict_markers
from didp.text.naming import words

MAX_DEPTH = 64
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
# Causes that the parser's own message does not give away.
_HINTS = {
    "\t": "Replace the tabs with spaces.",
    "\xa0": "Replace the no-break space here, or on the line above, with a plain one.",
    "```": "Remove the Markdown fence around the text.",
}
_BREAK = re.compile("[\n\x85\u2028\u2029]")


@dataclass
class Node:
    kind: Literal["scalar", "list", "map"]
    start: int
    end: int
    line: int
    value: str | None = None
    flow: bool = False
    folded: bool = False  # a scalar under `|` or `>`
    items: list["Node"] = field(default_factory=list)
    keys: dict[str, "Node"] = field(default_factory=dict)
    values: dict[str, "Node"] = field(default_factory=dict)

    def plain(self) -> Any:
        if self.kind == "map":
            return {key: node.plain() for key, node in self.values.items()}
        return [item.plain() for item in self.items] if self.kind == "list" else self.value

    def spelling(self, key: str) -> str:
        """`key` as this mapping writes it, which may be `Auto-Advance` for `auto_advance`."""
        if key in self.keys:
            return key
        return next((name for name in self.keys if words(name) == words(key)), key)

    def line_of(self, *path: str | int) -> int:
        """The line of as much of `path` as exists. Steps that name nothing are passed over."""
        node, line = self, self.line
        for step in path:
            if isinstance(step, int) and step < len(node.items):
                node = node.items[step]
                line = node.line
            elif isinstance(step, str) and (key := node.spelling(step)) in node.values:
                node, line = node.values[key], node.keys[key].line
        return line


def as_text(item: Any) -> str:
    """A list item as its writer meant it: `- Risk: slow` is a sentence, not a mapping."""
    if isinstance(item, dict):
        return ", ".join(f"{key}: {as_text(value)}".strip() for key, value in item.items())
    if isinstance(item, list):
        return ", ".join(as_text(part) for part in item)
    return str(item or "").strip()


def parse(text: str) -> Node:
    refuse_conflict_markers(text)
    try:
        return _build(text)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(text, error) from error
    except yaml.reader.ReaderError as error:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = line_at(text, found.start() if found else 0)
        raise FormatError("bad_yaml", line, "a control character", "Delete it.") from error


def _syntax_error(text: str, error: yaml.MarkedYAMLError) -> FormatError:
    mark, context = error.problem_mark, error.context_mark
    line = min(mark.line + 1, line_at(text, len(text) - 1)) if mark else None
    since = f" ({error.context} from line {context.line + 1})" if context and error.context else ""
    fix = "Indent with spaces, and put quotes around text that holds `: ` or starts with a symbol."
    shown = _BREAK.split(text)[max(0, (line or 1) - 2) : line]
    fix = next((hint for sign, hint in _HINTS.items() if any(sign in row for row in shown)), fix)
    return FormatError("bad_yaml", line, f"not valid YAML: {error.problem}{since}", fix)


def _build(text: str) -> Node:
    # The C and Python parsers count offsets differently, but agree on lines and columns.
    starts = [0, *(match.end() for match in _BREAK.finditer(text)), len(text)]

    def offset(mark: Any) -> int:
        return min(int(starts[mark.line] + mark.column), len(text))

    document = Node("list", 0, len(text), 1)
    stack = [document]
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.CollectionEndEvent):
            _close(stack.pop(), offset(event.end_mark))
        elif isinstance(event, yaml.NodeEvent):
            node = _open(event, text, offset(event.start_mark), offset(event.end_mark))
            stack[-1].items.append(node)
            if node.kind != "scalar":
                stack.append(node)
            if len(stack) > MAX_DEPTH:
                cause = f"nested more than {MAX_DEPTH} levels deep"
                raise FormatError("too_deep", node.line, cause, "Flatten it.")
    if len(document.items) > 1:
        line = document.items[1].line
        raise FormatError("bad_yaml", line, "a second YAML document", "Remove the `---` above it.")
    return document.items[0] if document.items else Node("scalar", 0, 0, 1)


def _open(event: Any, text: str, start: int, end: int) -> Node:
    line = event.start_mark.line + 1
    if event.anchor:
        # An alias can blow up memory, and an edit to one would land on its anchor.
        fix = "Write the value out, in quotes if it starts with `&` or `*`."
        raise FormatError("yaml_alias", line, "anchors and aliases are not supported", fix)
    if event.tag:
        # YAML would drop the `!` of `! grep -q TODO app.py`, and so turn the check round.
        fix = "Put quotes around the value."
        raise FormatError("bad_yaml", line, "YAML takes a leading `!` for a tag", fix)
    if isinstance(event, yaml.ScalarEvent):
        if folded := event.style in ("|", ">"):
            end = start + len(text[start:end].rstrip(" \n"))
        is_null = not event.style and event.value in _NULLS
        return Node("scalar", start, end, line, None if is_null else event.value, folded=folded)
    kind: Literal["list", "map"] = "map" if isinstance(event, yaml.MappingStartEvent) else "list"
    return Node(kind, start, end, line, flow=bool(event.flow_style))


def _close(node: Node, end: int) -> None:
    # The parser ends a block after the comments that follow it, which are not part of it.
    node.end = end if node.flow else node.items[-1].end
    if node.kind == "list":
        return
    for key, value in zip(node.items[::2], node.items[1::2], strict=True):
        if key.kind != "scalar":
            fix = "Put quotes around text that starts with a bracket."
            raise FormatError("bad_yaml", key.line, "a list or a mapping is used as a key", fix)
        name = key.value or ""
        if name in node.keys:
            cause = f"`{name}` is given twice, here and on line {node.keys[name].line}"
            raise FormatError("duplicate_key", key.line, cause, "Keep one of the two.")
        node.keys[name], node.values[name] = key, value
    node.items = []
