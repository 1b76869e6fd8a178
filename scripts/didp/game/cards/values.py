"""Numbers and yes or no, as spreadsheets write them in one country or another."""

import re
import unicodedata
from collections.abc import Iterable

from didp.game.cards.grid import Cell

_YES = "yes true y ja wahr waar sant oui vrai sí sì verdadero vero sim verdadeiro prawda да истина"
_NO = "no false n nein falsch nee onwaar nej falskt non faux falso não fałsz нет ложь"
YES_OR_NO = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
NOTHING = ("-", "–", "—", "n/a")  # where a number does not apply
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?P<digits>[\d.,][\d.,' ]{0,24}?)(?P<power>[eE][+-]\d\d?)? ?(?P<percent>%?)"
)
_WITH_DECIMAL_MARK = {
    mark: re.compile(rf"(\d+|[1-9]\d{{0,2}}([{other}' ]\d{{3}})+)([{mark}]\d+)?|[{mark}]\d+")
    for mark, other in ((".", ","), (",", "."))
}
_LOOKALIKES = str.maketrans({"−": "-", "–": "-", "’": "'"})


def readings(cell: Cell) -> dict[str, float]:
    """The number that it is with each decimal mark. `1,250` has two, and a word has none."""
    if cell.number is not None:
        return dict.fromkeys(".,", _tidy(cell.number))
    text = unicodedata.normalize("NFKC", cell.text).translate(_LOOKALIKES)
    without_currency = "".join(c for c in text if unicodedata.category(c) != "Sc").strip()
    if not (parts := _NUMBER.fullmatch(without_currency)):
        return {}
    found = {}
    for mark, pattern in _WITH_DECIMAL_MARK.items():
        if pattern.fullmatch(parts["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(mark, ".")
            number = float(parts["sign"] + plain + (parts["power"] or ""))
            found[mark] = _tidy(number / 100 if parts["percent"] else number)
    return found


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """Those that a cell leaves no doubt about, as `2,5` does."""
    return {mark for cell in cells if len(found := readings(cell)) == 1 for mark in found}


def _tidy(number: float) -> float:
    """To the 15 digits that a spreadsheet shows, and a whole number without a point."""
    rounded = float(f"{number:.15g}")
    return int(rounded) if rounded.is_integer() else rounded
