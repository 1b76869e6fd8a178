"""`--try 'Smuggler.Cost=2'`: a cell of the sheet, changed for one run."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from didp.game.cards.link import ROWS
from didp.game.cards.sheet import MOST_COPIES, Value
from didp.game.cards.values import YES_OR_NO
from didp.system.problems import Refused, refusal
from didp.text.escaping import clip

# A comma before exactly three digits could mark thousands, so it is not taken for a decimal comma.
_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?")

Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    card: str
    column: str
    value: Value
    was: Value

    @property
    def option(self) -> str:
        return f"{self.card}.{self.column}={_shown(self.value)}"

    @property
    def text(self) -> str:
        was, value = (_shown(cell) or "nothing" for cell in (self.was, self.value))
        return f'"{self.card}" with {self.column} {value} in place of {was}'


def read_trials(root: Path, given: list[str]) -> list[Trial]:
    """If two change the same cell, the later one counts."""
    rows = _rows(root) if given else []
    trials = [_trial(text, rows) for text in given]
    return list({(trial.card, trial.column): trial for trial in trials}.values())


def _rows(root: Path) -> list[Row]:
    try:
        rows = json.loads((root / ROWS).read_bytes())
        return [row for row in rows if isinstance(row["name"], str)]
    except (OSError, ValueError, KeyError, TypeError):
        message = "`--try` changes a card of the sheet, and this game has no sheet"
        fix = "Link one with `didp cards FILE`, or change the rules and run `didp simulate`."
        raise refusal("no_sheet", message, fix, "didp simulate") from None


def _trial(text: str, rows: list[Row]) -> Trial:
    # A name may hold a dot or an equals sign itself, so each way to split the text is tried.
    splits = [
        (card, column, text[equals.end() :].strip())
        for equals in re.finditer("=", text)
        for dot in re.finditer(r"\.", text[: equals.start()])
        for card, column in [(text[: dot.start()], text[dot.end() : equals.start()])]
    ]
    if not splits:
        raise _bad(f'"{clip(text, 80)}" does not name a card, a column and a value')
    by_name = {_folded(row["name"]): row for row in rows}
    columns = {_folded(key): key for row in rows for key in row if key != "name"}
    named = [split for split in splits if _folded(split[0]) in by_name]
    if not named:
        raise _unknown("card", splits[0][0], (row["name"] for row in rows))
    card, column, value = next((s for s in named if _folded(s[1]) in columns), named[-1])
    if _folded(column) == "name":
        raise _bad("a card's name cannot be tried")
    if _folded(column) not in columns:
        raise _unknown("column", column, columns.values())
    row, key = by_name[_folded(card)], columns[_folded(column)]
    return Trial(row["name"], key, _cell(value, key, rows), row.get(key))


def _cell(text: str, column: str, rows: list[Row]) -> Value:
    """Of the type that the column has, since the rules count on that."""
    kinds = {type(row.get(column)) for row in rows} - {type(None)}
    if column == "count":
        if not re.fullmatch(r"[0-9]{1,4}", text) or int(text) > MOST_COPIES:
            raise _bad(f"a count is a whole number from 0 to {MOST_COPIES}")
        return int(text)
    if kinds == {bool}:
        if text.lower() not in YES_OR_NO:
            raise _bad(f'the column "{column}" holds yes or no, not "{clip(text, 40)}"')
        return YES_OR_NO[text.lower()]
    if kinds and kinds <= {int, float}:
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
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())


def _unknown(what: str, given: str, known: Iterable[str]) -> Refused:
    names = {_folded(name): name for name in known}
    message = f'the sheet has no {what} "{clip(given.strip(), 80)}"'
    if close := get_close_matches(_folded(given), names, 1):
        return _bad(f'{message}; the nearest is "{names[close[0]]}"')
    return _bad(f"{message}; it has {clip(', '.join(names.values()), 200)}")


def _bad(message: str) -> Refused:
    fix = "Write it like `didp simulate --try 'Smuggler.Cost=2'`."
    return refusal("bad_trial", message, fix, "didp simulate")
