"""Which columns and rows of a sheet are cards, and which are notes, headings and totals."""

import math
from dataclasses import dataclass

from didp.game.cards.grid import Cell, Grid, Row, key_of
from didp.game.cards.mistakes import Mistake, quoted
from didp.game.cards.values import readings
from didp.text.naming import words

_REMARK = ("#", "//", "--", "==", "``")
_TOTAL = {"total", "totals", "sum", "summe", "gesamt", "totaal", "totale", "suma", "итого", "合計"}


@dataclass(frozen=True)
class Entry:
    """One card's row."""

    row: int
    cells: dict[str, Cell]  # by the key of each column


def lay_out(grid: Grid) -> tuple[dict[str, str], list[Entry]]:
    """The heading for each key, and the cards. What is left out goes in the grid's notes."""
    top, *rows = grid.rows
    places = _places(top)
    entries: list[Entry] = []
    for above, row in zip(grid.rows, rows, strict=False):
        cells = row.cells + [Cell()] * (len(top.cells) - len(row.cells))
        entry = Entry(row.number, {key: cells[place] for key, place in places.items()})
        filled = [cell.text for cell in cells if cell.text or cell.is_uncalculated]
        is_set_apart = row.number > above.number + 1 or filled[0].startswith(_REMARK)
        if all(key_of(cell.text) == key for key, cell in entry.cells.items()):
            continue  # the headings again
        if _is_total(entry, entries) or (len(filled) == 1 < len(places) and is_set_apart):
            grid.notes.append(f"Left out row {row.number}, {quoted(filled[0])}: it is no card.")
        elif any(cell.text for cell in cells[len(top.cells) :]):
            fix = "Put quotation marks around text with a separator in it, or add a heading."
            raise Mistake("this row has more cells than there are headings", fix, row.number)
        elif any(cell.text or cell.is_uncalculated for cell in entry.cells.values()):
            entries.append(entry)
            if len(filled) == 1 and len(places) > 2:
                grid.notes.append(
                    f"Row {row.number}, {quoted(filled[0])}, has only a name, and counts as a "
                    "card. If it is a heading, put an empty row above it."
                )
    unnamed = set(range(len(top.cells))) - set(places.values())
    if any(cell.text for row in rows for n, cell in enumerate(row.cells) if n in unnamed):
        grid.notes.append("Left out the cells that have no heading above them.")
    return {key: " ".join(top.cells[n].text.split()) for key, n in places.items()}, entries


def _places(headings: Row) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, cell in enumerate(headings.cells):
        if key_of(cell.text) in places:
            fix = "Give one of them another heading, and save the sheet."
            raise Mistake("two columns have this heading", fix, headings.number, cell.text)
        if cell.text:
            places[key_of(cell.text)] = place
    return places


def _is_total(entry: Entry, above: list[Entry]) -> bool:
    """It is called Total. With a name like "Total cards", or none, it also has to hold a sum."""
    name = words(entry.cells["name"].text)
    if name and _TOTAL.isdisjoint(name.split()):
        return False
    sums = [
        math.isclose(total, sum(readings(each.cells[key]).get(mark, 0) for each in above))
        for key, cell in entry.cells.items()
        for mark, total in readings(cell).items()
        if total
    ]
    has_words = any(c.text and not readings(c) for k, c in entry.cells.items() if k != "name")
    return len(above) > 1 and not has_words and (any(sums) or name in _TOTAL)
