"""From the bytes of a .csv or .xlsx file to rows of cells, beginning with the headings."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path
from typing import Any, NamedTuple

from didp.game.cards.link import Link
from didp.game.cards.mistakes import Mistake, quoted, too_large
from didp.text.decoding import FormatError, decode

_TEXT_FILES, _WORKBOOKS = (".csv", ".tsv", ".txt"), (".xlsx", ".xlsm")
_MOST_TEXT_MB, _MOST_WORKBOOK_MB, _MOST_UNPACKED_MB = 2, 50, 20
_MOST_ROWS, _MOST_COLUMNS = 2000, 100
# What Excel saves as plain "CSV" in one country or another.
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp932", "gb18030", "cp949", "cp950"]
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\x1a"))
_SAVE_AGAIN = "Open it, save it again as .xlsx or as CSV UTF-8, and run `didp cards FILE`."


class Cell(NamedTuple):
    text: str = ""
    number: float | None = None  # set where the workbook itself says that it is one
    is_uncalculated: bool = False


class Row(NamedTuple):
    number: int
    cells: list[Cell]


@dataclass
class Grid:
    rows: list[Row]  # none is empty
    notes: list[str] = field(default_factory=list)


def key_of(heading: str) -> str:
    return " ".join(heading.lower().split())


def load(place: Path) -> bytes:
    if not place.is_file():
        fix = "Say where it is with `didp cards FILE`. `didp cards --unlink` goes on without it."
        raise Mistake("there is no such file", fix, code="sheet_missing")
    suffix = place.suffix.lower()
    if suffix not in (*_TEXT_FILES, *_WORKBOOKS):
        raise Mistake("only .csv and .xlsx files can be read", _SAVE_AGAIN, code="sheet_unreadable")
    most = _MOST_WORKBOOK_MB if suffix in _WORKBOOKS else _MOST_TEXT_MB
    if place.stat().st_size > most << 20:
        raise too_large(f"{most} MB")
    try:
        return place.read_bytes()
    except OSError as error:
        fix = "Copy it into the game's folder, and link the copy with `didp cards FILE`."
        cause = f"it cannot be opened ({error.strerror})"
        raise Mistake(cause, fix, code="sheet_unreadable") from error


def read_grid(data: bytes, link: Link) -> Grid:
    is_workbook = link.path.lower().endswith(_WORKBOOKS) or data.startswith(b"PK\3\4")
    grid = _workbook(data, link.tab) if is_workbook else _csv(data, link.encoding)
    if not grid.rows:
        fix = "Put the heading Name above the cards' names, and save the sheet."
        raise Mistake("no column has the heading Name", fix)
    return grid


def _cell(text: str) -> Cell:
    return Cell(unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip())


def _from_headings(lines: Iterable[list[Cell]]) -> Iterator[Row]:
    """Titles and notes above the headings are passed over."""
    found = 0
    for number, cells in enumerate(lines, 1):
        if found or any(key_of(cell.text) == "name" for cell in cells):
            if not any(cell.text or cell.is_uncalculated for cell in cells):
                continue
            found += 1
            if found > _MOST_ROWS + 1:
                raise too_large(f"{_MOST_ROWS} rows")
            if any(cell.text for cell in cells[_MOST_COLUMNS:]):
                raise too_large(f"{_MOST_COLUMNS} columns")
            yield Row(number, cells[:_MOST_COLUMNS])


def _damaged() -> Mistake:
    cause = "it is damaged, has a password, or is no spreadsheet"
    return Mistake(cause, _SAVE_AGAIN, code="sheet_unreadable")


def _csv(data: bytes, encoding: str | None) -> Grid:
    text, notes = _decoded(data, encoding)

    def width_of_headings(separator: str) -> int:
        with suppress(Mistake, StopIteration):
            return len(next(_from_headings(_csv_lines(text, separator))).cells)
        return 0

    # A title or a decimal comma misleads csv.Sniffer, but only the right separator finds Name.
    separator = max("\t,;|", key=width_of_headings)
    return Grid(list(_from_headings(_csv_lines(text, separator))), notes)


def _csv_lines(text: str, separator: str) -> Iterator[list[Cell]]:
    end = "\ue000"  # stays a row of its own, unless a quotation mark is left open
    lines = io.StringIO(f"{text}\n{end}", newline=None)
    number = 0
    with suppress(csv.Error):  # the rest of the file has become one overlong cell
        for line in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if line == [end]:
                return
            number += 1
            yield [_cell(each) for each in line]
    cause = "a quotation mark is opened and never closed, or the file is cut short"
    raise Mistake(cause, _SAVE_AGAIN, number, code="sheet_unreadable")


def _decoded(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    from charset_normalizer import from_bytes

    with suppress(FormatError):
        if (saved := decode(data)).encoding.startswith("utf"):
            return saved.text, []
    matches = from_bytes(data, cp_isolation=[encoding] if encoding else _CODE_PAGES, threshold=1)
    # A few accents fit many code pages equally well.
    best = min(
        matches, key=lambda m: (m.chaos, "cp1252" not in m.could_be_from_charset), default=None
    )
    if best is None or b"\0" in data:
        raise _damaged()
    word = next((word for word in re.findall(r"\w+", str(best)) if not word.isascii()), None)
    if encoding or word is None:
        return str(best), []
    doubt = (
        f"The file does not say which alphabet it uses. If {quoted(word)} looks wrong, "
        "save it as CSV UTF-8 or as .xlsx."
    )
    return str(best), [doubt]


def _workbook(data: bytes, wanted_tab: str | None) -> Grid:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and other parts that are not read
            tabs = dict(_tabs(data, wanted_tab))
    except Mistake:
        raise
    except Exception as error:  # a damaged file fails in the zip, XML or openpyxl, in many ways
        raise _damaged() from error
    if wanted_tab and not tabs:
        fix = "Link it again with `didp cards FILE --tab NAME`."
        raise Mistake(f"it has no tab {quoted(wanted_tab)}", fix)
    names = [name for name, rows in tabs.items() if rows]
    grid = Grid(tabs[names[0]] if names else [])
    if names[1:]:
        others = ", ".join(map(quoted, names[1:]))
        grid.notes.append(f"Read the tab {quoted(names[0])}, and not {others}. --tab chooses.")
    return grid


def _tabs(data: bytes, wanted: str | None) -> Iterator[tuple[str, list[Row]]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(p.file_size for p in archive.infolist() if "/media/" not in p.filename)
    if unpacked > _MOST_UNPACKED_MB << 20:
        raise too_large(f"{_MOST_UNPACKED_MB} MB of cells")
    # One gives what the formulas came to, and the other tells where there are formulas.
    with (
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
        closing(load_workbook(io.BytesIO(data), read_only=True)) as formulas,
    ):
        for tab in values.worksheets:
            if key_of(tab.title) == key_of(wanted) if wanted else tab.sheet_state == "visible":
                yield tab.title, list(_from_headings(_tab_lines(tab, formulas[tab.title])))


def _tab_lines(values: Any, formulas: Any) -> Iterator[list[Cell]]:
    for tab in (values, formulas):
        tab.reset_dimensions()  # some programs state the size wrongly
    for cells, sources in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        line = [_workbook_cell(*pair) for pair in zip(cells, sources, strict=True)]
        yield line + [Cell()] * (_MOST_COLUMNS - len(line)) if line else []


def _workbook_cell(cell: Any, source: Any) -> Cell:
    value = cell.value
    if value is None:
        return Cell(is_uncalculated=source.data_type == "f" and cell.data_type != "str")
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if isinstance(value, int | float):
        is_percent = "%" in cell.number_format
        return Cell(f"{value * 100:.12g}%" if is_percent else f"{value:.15g}", value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return _cell(str(value).replace("_x000D_", "").replace("\r\n", "\n"))
