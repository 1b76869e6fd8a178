"""Tell a tab's table from the small tables of sums that stand beside it."""

from collections.abc import Callable
from itertools import groupby

from didp.game.cards import vocabulary
from didp.game.cards.cells import Cell, Row
from didp.game.cards.headings import cells_at, is_telling, letter_of, split_at_headings
from didp.game.cards.mistakes import all_quoted

_CARD_HEADINGS = (*vocabulary.RULE_TEXT, *vocabulary.IMAGE, *vocabulary.NEIGHBOURS)


def without_side_tables(
    top: Row, rows: list[Row], is_wanted: Callable[[str], bool]
) -> tuple[Row, list[Row], list[str]]:
    """Return the headings and rows with the side tables emptied, and notes.

    Beyond an empty column, a table's own columns all have headings. A side table has a title
    over its first column, and none over the next.
    """
    dropped: set[int] = set()
    doubted, notes = [], []
    is_beside = False
    for places in _blocks([top, *rows]):
        headings = [cell for place in places for cell in cells_at(place, [top]) if cell.text]
        texts = [cell.text for cell in headings]
        if not is_beside:
            is_beside = len(headings) > 1 or any(map(is_telling, headings))
        elif not headings or any(map(is_wanted, texts)) or any(map(_belongs_to_a_card, headings)):
            continue
        elif len(headings) < len(places):
            dropped.update(places)
            notes.append(
                f"Left out {all_quoted(texts)}, from column {letter_of(places[0])}: it is taken "
                "for a table of its own. `--heading HEADING=HEADING` keeps it."
            )
        else:
            doubted += texts
    if doubted:
        notes.append(
            f"Read {all_quoted(doubted)} with the rest, across an empty column. If that is "
            "another table, move it to its own tab. `--without COLUMN` keeps it off printed cards."
        )
    emptied = [_emptied(row, dropped) for row in rows]
    return _emptied(top, dropped), [row for row in emptied if row.filled], notes


def has_side_tables(rows: list[Row]) -> bool:
    _, top, below = split_at_headings(rows)
    return top is not None and without_side_tables(top, below, lambda _: False)[0] != top


def _blocks(rows: list[Row]) -> list[list[int]]:
    """Return the places of each run of columns that no empty column parts."""
    used = {place for row in rows for place, cell in enumerate(row.cells) if cell.is_filled}
    runs = groupby(range(max(used) + 1), key=lambda place: place in used)
    return [list(places) for is_used, places in runs if is_used]


def _belongs_to_a_card(heading: Cell) -> bool:
    is_known = vocabulary.heading_words(heading.text) in _CARD_HEADINGS
    return is_known or is_telling(heading) or vocabulary.is_called(heading.text, ("name", "title"))


def _emptied(row: Row, places: set[int]) -> Row:
    return Row(row.number, [Cell() if at in places else cell for at, cell in enumerate(row.cells)])
