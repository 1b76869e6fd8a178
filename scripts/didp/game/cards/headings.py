"""Find a tab's row of headings."""

from dataclasses import dataclass

from didp.game.cards import vocabulary
from didp.game.cards.cells import Cell, Row, key_of
from didp.game.cards.values import readings, usual_kind
from didp.game.cards.vocabulary import heading_words

_ROWS_TO_SEARCH = 30
_TELLING = {*vocabulary.NAME, *vocabulary.COUNT, *vocabulary.NUMBER_NAME}


@dataclass(frozen=True)
class Heading:
    text: str
    key: str  # what the rules call the column
    place: int  # from 0
    names_pictures: bool = False


def split_at_headings(rows: list[Row]) -> tuple[list[Row], Row | None, list[Row]]:
    """Return the titles above the table, its headings if it has any, and its other rows."""
    top = rows[:_ROWS_TO_SEARCH]
    widths = sorted(len(row.filled) for row in top)
    usual_width = widths[len(widths) // 2] if widths else 0
    wide = [row for row in top if 2 * len(row.filled) > usual_width]
    telling = [row for row in wide if any(map(is_telling, row.cells))]
    named = [row for row in rows if any(key_of(cell.text) == "name" for cell in row.cells)]
    if not wide:
        return rows, None, []
    # Headings are words, and stand above the first row that has a number.
    in_words = [row for row in wide if _is_in_words(row)]
    first_numbers = min((row.number for row in wide if row not in in_words), default=None)
    likely = [row for row in telling if first_numbers is None or row.number <= first_numbers]
    found = next(iter([*named, *likely]), wide[0])
    if likely and len(likely[0].filled) >= len(found.filled) > 1:
        found = min(found, likely[0], key=lambda row: row.number)  # a card may be called Name
    at = rows.index(found)
    if named or likely or _is_in_words(found) or _is_above_numbers(found, rows[at + 1 :]):
        return rows[:at], found, rows[at + 1 :]
    return rows[:at], None, rows[at:]


def is_telling(cell: Cell) -> bool:
    heading = heading_words(cell.text)
    return heading in _TELLING or heading.endswith(" name")


def _is_in_words(row: Row) -> bool:
    return not any(map(readings, row.filled))


def _is_above_numbers(row: Row, below: list[Row]) -> bool:
    """Return True if one of its words stands over a column of numbers, as only a heading does."""
    return any(
        cell.text and not readings(cell) and usual_kind(cells_at(place, below)) == "number"
        for place, cell in enumerate(row.cells)
    )


def cells_at(place: int, rows: list[Row]) -> list[Cell]:
    return [row.cells[place] if place < len(row.cells) else Cell() for row in rows]


def letter_of(place: int) -> str:
    """Return what a spreadsheet calls the column."""
    before, last = divmod(place, 26)
    return (letter_of(before - 1) if before else "") + chr(ord("A") + last)
