"""A Markdown text as a flat list of blocks, each of which knows what it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from didp.text.commonmark import tokens_of
from didp.text.markdown import plain
from didp.text.naming import words

BlockKind = Literal["heading", "item", "paragraph", "row", "code", "comment", "rule"]
_LABEL_LEVEL = 7  # a line such as `Acceptance criteria:` heads what follows it, below any heading
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+---[ \t]*$", re.M)
_LABEL = re.compile(r"(\*\*|__)[^*_]{1,60}\1:?|\w+(?: \w+){0,3}:")
_BOX = re.compile(r"\\?\[([ xX~/✓✔-]?)\\?\](?![(\[])\s*|([☐☑☒✅])\s*")
_OPEN_BOXES = ("", " ", "~", "/", "-", "☐")
# Markdown joins such lines into one paragraph, but their writer meant each to stand alone.
_OWN_LINE = re.compile(r"\[[ xX]\] |[☐☑☒]|[*_]*[A-Z]{1,4}-?\d+[a-z]?[*_]*:")


@dataclass(eq=False)
class Block:
    kind: BlockKind
    lines: range  # from 0
    text: str  # inline Markdown on one line, without a bullet or a box; for code, its content
    parent: "Block | None" = None
    level: int = 0  # of a heading
    ticked: bool | None = None  # None: it has no box
    numbered: bool = False

    @property
    def name(self) -> str:
        """A heading's words, without a number in front or a remark in brackets."""
        return re.sub(r"^(?:\d+ )+", "", words(re.sub(r"\(.*?\)", "", plain(self.text))))

    def above(self) -> list["Block"]:
        """What it stands under, nearest first."""
        return [self.parent, *self.parent.above()] if self.parent else []

    def headings(self) -> list["Block"]:
        return [block for block in self.above() if block.kind == "heading"]


def blocks_of(text: str) -> list[Block]:
    tokens = tokens_of(_FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text, 1))
    blocks: list[Block] = []
    headings: list[Block] = []
    items: list[Block] = []
    for index, token in enumerate(tokens):
        if token.type == "list_item_close":
            items.pop()
        elif token.type == "inline" and tokens[index - 2].type == "list_item_open":
            first, *rest = _split(token)
            items[-1].lines = range(items[-1].lines.start, first.lines.stop)
            items[-1].text, items[-1].ticked = first.text, first.ticked
            for block in rest:
                block.parent = items[-1]
            blocks += rest
        else:
            for block in _blocks_at(tokens, index, in_list=bool(items)):
                while block.level and headings and headings[-1].level >= block.level:
                    headings.pop()
                block.parent = next(reversed([*headings, *items]), None)
                blocks.append(block)
                if token.type == "list_item_open":
                    items.append(block)
                elif block.kind == "heading":
                    headings.append(block)
    return blocks


def _blocks_at(tokens: list[Token], index: int, *, in_list: bool) -> Iterator[Block]:
    token, before = tokens[index], tokens[index - 1]
    lines = range(*(token.map or (0, 0)))
    if token.type == "list_item_open":
        yield Block("item", lines[:1], "", numbered=bool(token.info))
    elif token.type == "inline" and before.type == "heading_open" and not in_list:
        heading = _boxed("heading", range(*(before.map or (0, 0))), token.content)
        heading.level = int(before.tag[1])
        yield heading
    elif token.type == "inline" and before.type in ("paragraph_open", "heading_open"):
        for block in _split(token):
            if not in_list and block.ticked is None and _LABEL.fullmatch(block.text):
                block.kind, block.level = "heading", _LABEL_LEVEL
            yield block
    elif token.type == "tr_open":
        end = next(n for n in range(index, len(tokens)) if tokens[n].type == "tr_close")
        cells = [cell.content for cell in tokens[index:end] if cell.type == "inline"]
        with_ruler = range(lines.start, lines.stop + 1)
        yield Block("row", with_ruler if before.type == "thead_open" else lines, " | ".join(cells))
    elif token.type in ("fence", "code_block"):
        yield Block("code", lines, token.content.rstrip("\n"))
    elif token.type == "html_block":
        is_comment = token.content.lstrip().startswith("<!--")
        yield Block("comment" if is_comment else "paragraph", lines, _one_line(token.content))
    elif token.type == "hr":
        yield Block("rule", lines, "")


def _split(inline: Token) -> list[Block]:
    """A paragraph, cut before each line that has a box or an id, and around each label."""
    first = inline.map[0] if inline.map else 0
    rows = [row.strip() for row in inline.content.split("\n")]
    is_label = [bool(_LABEL.fullmatch(row)) and not row[0].islower() for row in rows]
    starts = [
        n
        for n, row in enumerate(rows)
        if n == 0 or _OWN_LINE.match(row) or is_label[n] or is_label[n - 1]
    ]
    return [
        _boxed("paragraph", range(first + start, first + end), " ".join(rows[start:end]))
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)
    ]


def _boxed(kind: BlockKind, lines: range, text: str) -> Block:
    if box := _BOX.match(text):
        ticked = (box[1] or box[2] or "") not in _OPEN_BOXES
        return Block(kind, lines, _one_line(text[box.end() :]), ticked=ticked)
    return Block(kind, lines, _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(row.strip() for row in text.strip().splitlines())
