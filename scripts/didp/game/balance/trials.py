"""`--try 'Smuggler.Cost=2'`: a cell of the sheet, changed for one run."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from didp.game.cards.known import Known, known_in
from didp.game.cards.link import MAIN_KEY, readable_link
from didp.game.cards.values import MOST_COPIES, YES_OR_NO, Value
from didp.game.cards.vocabulary import camel_case, heading_words
from didp.system.files import Files
from didp.system.problems import Refused, refusal
from didp.text.escaping import clip

# A comma before exactly three digits could mark thousands, so it is not taken for a decimal comma.
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?")


@dataclass(frozen=True)
class Trial:
    card: str  # the row's name; empty for a named number
    column: str
    value: Value
    was: Value
    table: str = MAIN_KEY  # its key

    @property
    def option(self) -> str:
        return (
            f"{'.'.join(filter(None, [self.table, self.card, self.column]))}={_shown(self.value)}"
        )

    @property
    def text(self) -> str:
        was, value = (_shown(cell) or "nothing" for cell in (self.was, self.value))
        change = f"{heading_words(self.column) or self.column} {value} in place of {was}"
        return f'"{self.card}" with {change}' if self.card else change

    @property
    def data(self) -> dict[str, Any]:
        data = {"card": self.card, "column": self.column, "value": self.value, "was": self.was}
        return data if self.table == MAIN_KEY else data | {"table": self.table}


@dataclass(frozen=True)
class _Row:
    """What can stand before a column: a row's name or, for named numbers, nothing."""

    table: str
    name: str
    cells: dict[str, Value]
    spellings: set[str]  # folded, with and without the tab in front


def read_trials(root: Path, given: list[str]) -> list[Trial]:
    """If two change the same cell, the later one counts."""
    if not given:
        return []
    files = Files(root)
    tables = known_in(files)
    tab_names = {linked.key: linked.name for linked in readable_link(files).tabs}
    rows = [row for key in tables for row in _rows(key, tables[key], tab_names.get(key, ""))]
    if not rows:
        message = "`--try` changes a cell of the sheet, and this game has no sheet"
        fix = "Link one with `didp cards FILE`, or change the rules and run `didp simulate`."
        raise refusal("no_sheet", message, fix, "didp simulate")
    trials = [_trial(text, rows, tables) for text in given]
    return list({(trial.table, trial.card, trial.column): trial for trial in trials}.values())


def _rows(key: str, table: Known, tab_name: str) -> Iterator[_Row]:
    tabs = {_folded(name) for name in (key, table.name, tab_name) if name}
    for cells in table.rows:
        name = cells.get("name")
        if table.role == "numbers":
            yield _Row(key, "", cells, {"", *tabs})
        elif isinstance(name, str):
            own = _folded(name)
            yield _Row(key, name, cells, {own, *(f"{tab}.{own}" for tab in tabs)})


def _splits(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each way to read a row, a column and a value. A name may hold `.` or `=` itself."""
    for equals in re.finditer("=", text):
        cell, value = text[: equals.start()], text[equals.end() :].strip()
        for dot in re.finditer(r"\.", cell):
            yield cell[: dot.start()], cell[dot.end() :], value
        yield "", cell, value


def _trial(text: str, rows: list[_Row], tables: dict[str, Known]) -> Trial:
    for name, column, value in _splits(text):
        named = [row for row in rows if _folded(name) in row.spellings]
        found = [(row, key) for row in named for key in _keys_for(column, tables[row.table])]
        if len({row.table for row, _ in found}) > 1:
            example = f"{found[-1][0].table}.{text.strip()}"
            raise _bad(f'several tabs have that; put one in front, as in "{clip(example, 120)}"')
        if found:
            row, key = found[0]
            if key == "name" and row.name:
                raise _bad("a card's name cannot be tried")
            cell = _cell(value, key, tables[row.table])
            return Trial(row.name, key, cell, row.cells.get(key), row.table)
    raise _not_found(text, rows)


def _keys_for(column: str, table: Known) -> list[str]:
    keys = dict.fromkeys(key for row in table.rows for key in row)
    return [key for key in keys if _folded(key) in (_folded(column), _folded(camel_case(column)))]


def _not_found(text: str, rows: list[_Row]) -> Refused:
    splits = list(_splits(text))
    for name, column, _ in reversed(splits):
        named = [row for row in rows if name and _folded(name) in row.spellings]
        if named:
            return _unknown("column", column, [key for key in named[0].cells if key != "name"])
    numbers = [heading_words(key) for row in rows if not row.name for key in row.cells]
    if splits and splits[0][0]:
        return _unknown("card", splits[0][0], [row.name for row in rows if row.name])
    if splits and numbers:
        return _unknown("number", splits[0][1], numbers)
    return _bad(f'"{clip(text, 80)}" does not name a card, a column and a value')


def _cell(text: str, column: str, table: Known) -> Value:
    """Return a value of the kind that the column has, since the rules count on that."""
    kind = table.kinds.get(column)
    if column == "count":
        if not re.fullmatch(r"[0-9]{1,4}", text) or int(text) > MOST_COPIES:
            raise _bad(f"a count is a whole number from 0 to {MOST_COPIES}")
        return int(text)
    if kind == "yes or no":
        if text.lower() not in YES_OR_NO:
            raise _bad(f'the column "{column}" holds yes or no, not "{clip(text, 40)}"')
        return YES_OR_NO[text.lower()]
    if kind == "number":
        if not _NUMBER.fullmatch(text):
            message = f'the column "{column}" holds numbers such as 2 or 2.5'
            raise _bad(f'{message}, not "{clip(text, 40)}"')
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else number
    return text


def _shown(cell: Value) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(cell)


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'")
    return re.sub(r" ?\. ?", ".", " ".join(plain.split()))


def _unknown(what: str, given: str, known: list[str]) -> Refused:
    names = {_folded(name): name for name in known}
    message = f'the sheet has no {what} "{clip(given.strip(), 80)}"'
    close = get_close_matches(_folded(given), names, 1)
    if close:
        return _bad(f'{message}; the nearest is "{names[close[0]]}"')
    return _bad(f"{message}; it has {clip(', '.join(names.values()), 200)}")


def _bad(message: str) -> Refused:
    fix = "Write it like `didp simulate --try 'Smuggler.Cost=2'`, or `--try 'Starting coins=6'`."
    return refusal("bad_trial", message, fix, "didp simulate")
