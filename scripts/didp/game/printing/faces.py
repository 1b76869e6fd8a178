"""What goes where on a printed card, and how large its words can be."""

import math
import unicodedata
from dataclasses import dataclass

from didp.game.cards.pictures import Picture
from didp.game.cards.sheet import Card, Column, Sheet
from didp.text.escaping import terminal_text

_RULE_COLUMNS = ("text", "effect", "ability", "rule", "rules", "description")
_LONGEST_TAG = 24
_NAME_SIZES, _TEXT_SIZES = (14, 12, 10, 8.5, 7), (12, 11, 10, 9, 8, 7, 6, 5)
# In points. They follow templates/game/print.css.j2.
_WIDTH, _HEIGHT, _PICTURE, _FIGURE_ROW, _GAPS, _LINE = 150, 226, 74, 31, 26, 1.25
_TAG_SIZE, _FIGURES_IN_A_ROW = 8, 4


@dataclass(frozen=True)
class Face:
    name: str
    tags: str
    paragraphs: list[tuple[str, str]]  # each with its label, which may be empty
    figures: list[tuple[str, str]]
    picture: int | None  # its place among the sheet's pictures
    name_size: float
    text_size: float
    fits: bool


def faces_of(sheet: Sheet, left_out: set[str]) -> list[tuple[Face, int]]:
    """Each with its number of copies."""
    shown = [c for c in sheet.columns if c.key not in {"name", "count", "image", *left_out}]
    prose = [column for column in shown if _is_prose(column, sheet)]
    pictures = [] if "image" in left_out else sheet.pictures
    numbers: dict[Picture | None, int] = {each: n for n, each in enumerate(pictures)}
    return [
        (_face(card, shown, prose, numbers.get(card.picture)), card.copies)
        for card in sheet.cards
        if card.copies
    ]


def _is_prose(column: Column, sheet: Sheet) -> bool:
    longest = max(len(card.written[column.key]) for card in sheet.cards)
    return column.kind == "text" and (column.key in _RULE_COLUMNS or longest > _LONGEST_TAG)


def _face(card: Card, shown: list[Column], prose: list[Column], picture: int | None) -> Face:
    tags, paragraphs, figures = [], [], []
    for column in shown:
        value, written = card.values[column.key], terminal_text(card.written[column.key])
        if value is None or value is False or not written:
            continue
        if column.kind == "number":
            figures.append((column.heading, written))
        elif column in prose:
            needs_label = len(prose) > 1 and column.key not in _RULE_COLUMNS
            paragraphs.append((column.heading if needs_label else "", written))
        else:
            tags.append(column.heading if value is True else written)

    name, tag_line = terminal_text(str(card.values["name"])), " · ".join(tags)
    name_size = next((s for s in _NAME_SIZES if _lines(name, s * 1.1) <= 2), _NAME_SIZES[-1])
    room = _HEIGHT - _GAPS - _height([name], name_size * 1.1) - _height([tag_line], _TAG_SIZE)
    room -= math.ceil(len(figures) / _FIGURES_IN_A_ROW) * _FIGURE_ROW
    room -= 0 if picture is None else _PICTURE
    texts = [f"{label}: {text}" for label, text in paragraphs]
    fitting = [size for size in _TEXT_SIZES if _height(texts, size) <= room]
    text_size = max(fitting, default=_TEXT_SIZES[-1])
    return Face(name, tag_line, paragraphs, figures, picture, name_size, text_size, bool(fitting))


def _height(paragraphs: list[str], size: float) -> float:
    lines = sum(_lines(line, size) for text in paragraphs for line in text.splitlines())
    return (lines + 0.4 * (len(paragraphs) - 1)) * size * _LINE


def _lines(text: str, size: float) -> int:
    """An estimate on the safe side, since the page runs no script and fonts differ."""
    lines, used, full = 1, 0.0, _WIDTH / size
    for word in text.split():
        width = sum(map(_width, word))
        if used and used + width > full:
            lines, used = lines + 1, 0
        more, used = divmod(used + width, full)
        lines, used = lines + int(more), used + 0.26
    return lines


def _width(letter: str) -> float:
    """As a share of the font's size."""
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.25
    return 0.74 if letter.isupper() or letter in "mw" else 0.5
