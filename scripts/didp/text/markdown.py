"""A Markdown text as sections, list items and paragraphs, each with its lines (from 0)."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from markdown_it.token import Token

from didp.text.commonmark import LINE_BREAK, inline_tokens, tokens_of
from didp.text.naming import words

CHECKBOX = re.compile(r"\\?\[(?P<mark>[^\]\\]{0,3})\\?\](?![(\[])\s*")
_PLACEHOLDERS = {"", "todo", "tbd"}
_OWN_BLOCK = re.compile(r"(?:#{1,6}|[-*+]) +\S")
_LONGEST_LABEL = 200


@dataclass
class Paragraph:
    source: str
    line: int
    opens_an_item: bool = False

    def lines(self) -> list[tuple[int, str]]:
        return list(enumerate(self.source.split("\n"), self.line))


@dataclass
class Item:
    line: int
    end: int
    source: str = ""  # the first paragraph, without its checkbox
    mark: str | None = None  # what is in the checkbox, if there is one
    children: list["Item"] = field(default_factory=list)

    @property
    def ticked(self) -> bool:
        return (self.mark or "").strip() in ("x", "X")

    def walk(self) -> list["Item"]:
        return [self, *(item for child in self.children for item in child.walk())]


@dataclass
class Section:
    source: str
    level: int
    line: int
    body: int  # the first line after the heading
    own_end: int = 0  # where the next heading starts
    items: list[Item] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)  # those inside items too
    has_code: bool = False
    indented: list[Paragraph] = field(default_factory=list)  # code without a fence
    children: list["Section"] = field(default_factory=list)

    @cached_property
    def name(self) -> str:
        """The heading's words, without a number in front."""
        return re.sub(r"^(?:\d+ )+", "", words(plain(self.source)))

    def walk(self) -> list["Section"]:
        return [self, *(section for child in self.children for section in child.walk())]

    @property
    def end(self) -> int:
        return self.walk()[-1].own_end

    @property
    def filled(self) -> bool:
        """Says something: comments and a bare TODO do not count."""
        said = (plain(p.source) for section in self.walk() for p in section.paragraphs)
        has_words = any(text and (words(text) or text) not in _PLACEHOLDERS for text in said)
        return has_words or any(section.has_code for section in self.walk())

    def text(self) -> str:
        return "\n".join(text for p in self.paragraphs if (text := plain(p.source)))


def outline(text: str, tokens: list[Token] | None = None) -> Section:
    """The whole text as a section of level 0."""
    tokens = tokens_of(text) if tokens is None else tokens
    open_sections = [Section("", 0, 0, 0)]
    open_items: list[Item] = []
    for index, token in enumerate(tokens):
        section = open_sections[-1]
        first, last = token.map or (0, 0)
        if token.type == "heading_open" and not open_items:
            section.own_end = first
            new = Section(tokens[index + 1].content, int(token.tag[1]), first, last)
            while open_sections[-1].level >= new.level:
                open_sections.pop()
            open_sections[-1].children.append(new)
            open_sections.append(new)
        elif token.type == "list_item_open":
            item = Item(first, last)
            (open_items[-1].children if open_items else section.items).append(item)
            open_items.append(item)
        elif token.type == "list_item_close":
            open_items.pop()
        elif token.type == "inline" and (open_items or tokens[index - 1].type != "heading_open"):
            opens_an_item = bool(open_items) and not open_items[-1].source
            section.paragraphs.append(Paragraph(token.content, first, opens_an_item))
            if opens_an_item:
                _fill(open_items[-1], token.content)
        elif token.type in ("fence", "code_block") and token.content.strip():
            section.has_code = True
            if token.type == "code_block":
                section.indented.append(Paragraph(token.content, first))
    open_sections[-1].own_end = text.count("\n") + 1
    return open_sections[0]


def _fill(item: Item, source: str) -> None:
    box = CHECKBOX.match(source)
    item.mark, item.source = (box["mark"], source[box.end() :]) if box else (None, source)


def plain(source: str) -> str:
    """The text that a reader sees in a piece of inline Markdown."""
    return "".join(map(_seen, inline_tokens(source))).strip()


def _seen(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline":
        return "\n" if LINE_BREAK.fullmatch(token.content) else ""
    return token.content


def without_comments(source: str) -> str:
    """A piece of inline Markdown as it was typed, less its comments. One in backticks stays."""
    pieces, rest = [], source
    for token in inline_tokens(source):
        if token.content.startswith("<!--") and token.type == "html_inline":
            before, _, rest = rest.partition(token.content)
            pieces.append(before)
        elif "<!--" in token.content:
            *before_last, rest = rest.split("<!--", token.content.count("<!--"))
            pieces += [f"{before}<!--" for before in before_last]
    return "".join([*pieces, rest])


def labelled(source: str) -> tuple[str, str]:
    """`**Label:** value`, however it is emphasised, as the label's words and the value's source."""
    colon = re.search("[:：]", source[:_LONGEST_LABEL])
    if not colon:
        return "", source
    label, value = source[: colon.start()], source[colon.end() :]
    bare = label.lstrip()
    opening = bare[: len(bare) - len(bare.lstrip("*_"))]
    if opening and not label.rstrip().endswith(opening):
        closed_here = value.startswith(opening)
        value = value[len(opening) :] if closed_here else value.rstrip().removesuffix(opening)
    return words(label), value.strip()


def replace_body(text: str, section: Section, body: str) -> str:
    """Replace what stands under a heading, but not the blank lines around it."""
    lines = text.split("\n")
    end = max(section.body, after_text(lines, section.own_end))
    start = next((n for n in range(section.body, end) if lines[n].strip()), end)
    return replace_lines(lines, start, end, body)


def replace_lines(lines: list[str], start: int, end: int, new: str) -> str:
    """Prose or an underlined heading right below would run into `new`, so it gets a gap."""
    runs_on = end < len(lines) and lines[end].strip() and not _OWN_BLOCK.match(lines[end])
    return "\n".join([*lines[:start], f"{new}\n" if runs_on else new, *(lines[end:] or [""])])


def after_text(lines: list[str], end: int) -> int:
    """The line after the last one with words above `end`."""
    end = min(end, len(lines))
    while end > 0 and not lines[end - 1].strip():
        end -= 1
    return end
