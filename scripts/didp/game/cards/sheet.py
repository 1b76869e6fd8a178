"""Read a sheet into cards, in which every column holds one kind of value."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from didp.game.cards.grid import Cell, key_of, load, read_grid
from didp.game.cards.layout import Entry, lay_out
from didp.game.cards.link import Link
from didp.game.cards.mistakes import Mistake, quoted, too_large
from didp.game.cards.pictures import MOST_MB_IN_ALL, Picture, find_picture
from didp.game.cards.values import NOTHING, YES_OR_NO, decimal_marks, readings

Kind = Literal["text", "number", "yes or no"]
Value = str | float | bool | None
MOST_COPIES, _MOST_IN_DECK, _MOST_LETTERS = 1000, 10_000, 2000
_FORMULA_ERROR = re.compile(
    r"#(REF!|DIV/0!|VALUE!|NAME\?|N/A|NUM!|NULL!|SPILL!|ERROR!|BEZUG!|WERT!)"
)
_CORRECT = "Correct that cell, and save the sheet."


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    kind: Kind


@dataclass(frozen=True)
class Card:
    values: dict[str, Value]
    written: dict[str, str]  # as the sheet has it, such as "+2" or "50%"
    copies: int
    picture: Picture | None


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    cards: list[Card]
    notes: list[str]  # what was left out or assumed

    @property
    def copies(self) -> int:
        return sum(card.copies for card in self.cards)

    @property
    def pictures(self) -> list[Picture]:
        return list(dict.fromkeys(card.picture for card in self.cards if card.picture))


def read_sheet(root: Path, link: Link) -> Sheet:
    try:
        return _read(root, link)
    except Mistake as mistake:
        raise mistake.refusal(Path(link.path).name) from None


def _read(root: Path, link: Link) -> Sheet:
    place = link.place(root)
    grid = read_grid(load(place), link)
    headings, entries = lay_out(grid)
    if not entries:
        raise Mistake("there are no cards under the headings", "Add some, and save the sheet.")
    columns = [Column(key, text, _kind(key, entries, link)) for key, text in headings.items()]
    numeric = [column.key for column in columns if column.kind == "number"]
    marks = decimal_marks(entry.cells[key] for entry in entries for key in numeric)
    cards = [_card(entry, columns, marks, [place.parent, root]) for entry in entries]
    _require_own_names(entries, headings["name"])
    sheet = Sheet(columns, cards, grid.notes)
    if sheet.copies > _MOST_IN_DECK:
        raise too_large(f"{_MOST_IN_DECK} copies in all")
    if sum(picture.size for picture in sheet.pictures) > MOST_MB_IN_ALL << 20:
        cause = f"its pictures take more than {MOST_MB_IN_ALL} MB together"
        raise Mistake(cause, "Save smaller pictures: 750 dots across is enough.", code="too_large")
    return sheet


def _kind(key: str, entries: list[Entry], link: Link) -> Kind:
    """What half of its cells hold. Any other cell is then a slip."""
    if key == "count":
        return "number"
    cells = [e.cells[key] for e in entries if e.cells[key].text.lower() not in ("", *NOTHING)]
    if key in ("name", "image", *link.text_columns) or not cells:
        return "text"
    if 2 * sum(bool(readings(cell)) for cell in cells) >= len(cells):
        return "number"
    is_choice = 2 * sum(cell.text.lower() in YES_OR_NO for cell in cells) > len(cells)
    return "yes or no" if is_choice else "text"


def _card(entry: Entry, columns: list[Column], marks: set[str], folders: list[Path]) -> Card:
    values: dict[str, Value] = {}
    copies, picture = 1, None
    for column in columns:
        cell = entry.cells[column.key]
        try:
            values[column.key] = value = _value(cell, column, marks)
            if column.key == "count":
                values["count"] = copies = _copies(value, cell)
            if column.key == "image" and cell.text:
                picture = find_picture(cell.text, folders)
        except Mistake as mistake:
            mistake.row, mistake.column = entry.row, column.heading
            raise
    return Card(values, {key: cell.text for key, cell in entry.cells.items()}, copies, picture)


def _value(cell: Cell, column: Column, marks: set[str]) -> Value:
    if cell.is_uncalculated:
        cause = "its formula has not been worked out"
        raise Mistake(cause, "Open the sheet in a spreadsheet program, and save it.")
    if _FORMULA_ERROR.fullmatch(cell.text):
        raise Mistake(f"its formula gives the error {cell.text}", _CORRECT)
    if len(cell.text) > _MOST_LETTERS:
        raise Mistake(f"it has more than {_MOST_LETTERS} letters", _CORRECT)
    if column.kind == "text":
        return " ".join(cell.text.split()) if column.key == "name" else cell.text
    if cell.text.lower() in ("", *NOTHING):
        return None if column.kind == "number" else False
    if column.kind == "yes or no":
        if cell.text.lower() not in YES_OR_NO:
            raise _out_of_place(cell, column)
        return YES_OR_NO[cell.text.lower()]
    if not (found := readings(cell)):
        raise _out_of_place(cell, column)
    possible = {found[mark] for mark in marks & found.keys() or found}
    if len(possible) > 1:
        cause = f"{quoted(cell.text)} could mean {min(possible)} or {max(possible)}"
        raise Mistake(cause, "Write it with no mark for thousands, or save the sheet as .xlsx.")
    return possible.pop()


def _out_of_place(cell: Cell, column: Column) -> Mistake:
    if column.key == "count":
        return _no_count(cell)
    kind = "a number" if column.kind == "number" else column.kind
    fix = f"{_CORRECT} If the column may hold words, run `didp cards FILE --text COLUMN`."
    return Mistake(f"{quoted(cell.text)} is not {kind}, as the rest of the column is", fix)


def _copies(value: Value, cell: Cell) -> int:
    if value is None and not cell.text:
        return 1
    if not isinstance(value, int) or not 0 <= value <= MOST_COPIES:
        raise _no_count(cell)
    return value


def _no_count(cell: Cell) -> Mistake:
    return Mistake(f"{quoted(cell.text)} is not a whole number from 0 to {MOST_COPIES}", _CORRECT)


def _require_own_names(entries: list[Entry], heading: str) -> None:
    rows: dict[str, int] = {}
    for entry in entries:
        name = entry.cells["name"].text
        if not name:
            fix = "Name the card or empty the row, and save the sheet."
            raise Mistake("this card has no name", fix, entry.row, heading)
        if (first := rows.setdefault(key_of(name), entry.row)) != entry.row:
            fix = "Give each row a name of its own. For copies of one card, use a column Count."
            raise Mistake(f"{quoted(name)} is in row {first} too", fix, entry.row, heading)
