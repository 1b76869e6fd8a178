"""Tell the rows of a table from the notes, headings and totals among them."""

import math
from dataclasses import dataclass

from didp.game.cards import vocabulary
from didp.game.cards.cells import Cell, Row, key_of
from didp.game.cards.headings import Heading, cells_at, letter_of
from didp.game.cards.mistakes import Mistake, in_rows, quoted
from didp.game.cards.values import is_nothing, readings
from didp.text.naming import words

_REMARK = ("#", "//", "--", "==", "``")


@dataclass(frozen=True)
class Entry:
    """One row of the table."""

    row: int
    cells: dict[str, Cell]  # by the key of each column
    is_short: bool  # in a text file, it has fewer cells than there are headings


def lay_out(
    top: Row | None, rows: list[Row], headings: list[Heading]
) -> tuple[list[Entry], list[str]]:
    """Return the table's entries, and notes on what is left out."""
    entries: list[Entry] = []
    notes: list[str] = []
    only_names: list[int] = []
    width = max(heading.place for heading in headings) + 1
    above = top or rows[0]
    for row in rows:
        cells = {each.key: cells_at(each.place, [row])[0] for each in headings}
        entry = Entry(row.number, cells, len(row.cells) < width)
        is_set_apart = row.number > above.number + 1 or row.filled[0].text.startswith(_REMARK)
        above = row
        if all(key_of(cells[each.key].text) == key_of(each.text) for each in headings):
            continue  # the headings again
        is_lone = len(row.filled) == 1 < len(headings)
        is_note = is_lone and (is_set_apart or _is_stray(entry))
        is_ruling = all(cell.text and is_nothing(cell) for cell in row.filled)
        if is_note or is_ruling or _is_total(entry, entries, is_last=row is rows[-1]):
            notes.append(f"Left out row {row.number}, {quoted(row.filled[0].text)}: it is no card.")
        elif top and any(cell.text for cell in row.cells[len(top.cells) :]):
            fix = "Put quotation marks around text with a separator in it, or add a heading."
            raise Mistake("this row has more cells than there are headings", fix, row.number)
        elif any(cell.is_filled for cell in cells.values()):
            entries.append(entry)
            if is_lone and len(headings) > 2 and cells.get("name", Cell()).text:
                only_names.append(row.number)
    if only_names:
        notes.append(
            f"There is only a name in {in_rows(only_names)}, and that counts as a card. "
            "If it is a heading, put an empty row above it."
        )
    filled = {place for row in rows for place, cell in enumerate(row.cells) if cell.text}
    unheaded = sorted(filled - {heading.place for heading in headings})
    if unheaded:
        letters = ", ".join(map(letter_of, unheaded))
        notes.append(f"Left out the cells that have no heading above them, in column {letters}.")
    return entries, notes


def _is_stray(entry: Entry) -> bool:
    """Return True if a row of a wide table has neither a name nor a text."""
    telling = [cell for key, cell in entry.cells.items() if key in ("name", *vocabulary.RULE_TEXT)]
    return len(entry.cells) > 2 and "name" in entry.cells and not any(c.text for c in telling)


def _is_total(entry: Entry, above: list[Entry], *, is_last: bool) -> bool:
    """It is called Total, or Total cards. Without any word, it has to hold a sum."""
    texts = [cell.text for cell in entry.cells.values() if cell.text and not readings(cell)]
    if len(above) < 2 or len(texts) > 1:
        return False
    if texts:
        said = set(words(texts[0]).split()) - set(vocabulary.BESIDE_TOTAL)
        return bool(said) and said <= set(vocabulary.TOTAL)
    sums = [_is_sum(cell, key, above) for key, cell in entry.cells.items() if readings(cell)]
    if "name" in entry.cells:
        return not entry.cells["name"].text and any(sums)
    has_lost_its_words = any(
        cell.text and not entry.cells[key].text for key, cell in above[-1].cells.items()
    )
    return is_last and has_lost_its_words and any(sums)


def _is_sum(cell: Cell, key: str, above: list[Entry]) -> bool:
    return any(
        total and math.isclose(total, sum(readings(e.cells[key]).get(mark, 0) for e in above))
        for mark, total in readings(cell).items()
    )
