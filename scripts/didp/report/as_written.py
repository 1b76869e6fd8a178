"""The words of a spec or a plan, with nothing left out.

Read as Markdown, `__init__.py`, `2*3*4`, `<br>` and a backslash before a dot would lose characters,
and a link its address.
"""

import re
from textwrap import dedent

from didp.engine.model.document import PROOF_FIELDS, Entry, is_section
from didp.text.markdown import Item, labelled, outline, without_comments

_COMMENT = re.compile(r"(?ms)^[ \t]*<!--.*?-->")


class Written:
    def __init__(self, text: str) -> None:
        self._lines, self._sections = text.split("\n"), outline(text).walk()
        self._prose = {n for s in self._sections for p in s.paragraphs for n, _ in p.lines()}
        items = (item for s in self._sections for top in s.items for item in top.walk())
        self._items = {item.line: item for item in items}
        for s in self._sections[1:]:  # an entry may also be a heading
            self._items[s.line] = Item(s.line, s.own_end, s.source, children=s.items)

    def section(self, title: str) -> str:
        found = (s for s in self._sections if is_section(s.name, title) and s.filled)
        section = next(found, None)
        return self._text(list(range(section.body, section.end))) if section else ""

    def entry(self, entry: Entry, entries: list[Entry]) -> tuple[str, str]:
        """Its title, and what stands under it besides its proofs and other entries."""
        item = self._items.get(entry.line - 1)
        if item is None:
            return entry.typed, ""
        starts = {other.line - 1 for other in entries}
        left_out = {
            n
            for child in item.walk()[1:]
            if child.line in starts or labelled(child.source)[0] in ("covers", *PROOF_FIELDS)
            for n in range(child.line, child.end)
        }
        below = range(item.line + item.source.count("\n") + 1, min(item.end, len(self._lines)))
        return entry.typed, self._text([n for n in below if n not in left_out])

    def _text(self, numbers: list[int]) -> str:
        lines = (
            without_comments(self._lines[n]) if n in self._prose else self._lines[n]
            for n in numbers
        )
        return dedent(_COMMENT.sub("", "\n".join(lines))).strip("\n").rstrip()
