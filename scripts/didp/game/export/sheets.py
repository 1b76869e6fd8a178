"""Divide a pile of cards into grids of faces, as virtual tables take them."""

import math
from dataclasses import dataclass

from didp.game.printing.faces import Back, Face
from didp.game.printing.page import in_groups
from didp.game.printing.pieces import Pile

_MOST_COLUMNS, _MOST_ROWS, _MOST_DOTS = 10, 7, 4096
_DOTS_PER_MM = 96 / 25.4  # in CSS
_SCALES = (3, 2.5, 2, 1.5, 1)


@dataclass(frozen=True)
class Sheet:
    """Its last place stays free, since some programs show that for a hidden card."""

    number: int  # from 1
    pile: Pile
    faces: list[Face]  # they share a back

    @property
    def columns(self) -> int:
        most_columns, most_rows = _largest_grid(self.faces[0])
        places = len(self.faces) + 1
        wanted = max(2, math.ceil(math.sqrt(places)), math.ceil(places / most_rows))
        return min(most_columns, wanted)

    @property
    def rows(self) -> int:
        return max(2, math.ceil((len(self.faces) + 1) / self.columns))

    @property
    def cell(self) -> tuple[int, int]:
        return _cell_of(self.faces[0])

    @property
    def scale(self) -> float:
        longest = max(self.columns * self.cell[0], self.rows * self.cell[1])
        return next((scale for scale in _SCALES if longest * scale <= _MOST_DOTS), 1)


def sheets_of(piles: list[Pile]) -> list[Sheet]:
    sheets: list[Sheet] = []
    for pile in piles:
        by_back: dict[Back, list[Face]] = {}
        for face in pile.faces:
            by_back.setdefault(face.back, []).append(face)
        columns, rows = _largest_grid(pile.faces[0])
        for faces in by_back.values():
            for group in in_groups(faces, columns * rows - 1):
                sheets.append(Sheet(len(sheets) + 1, pile, group))
    return sheets


def _cell_of(face: Face) -> tuple[int, int]:
    """In CSS pixels. Even numbers give whole dots at every scale."""
    width, height = face.size.width * _DOTS_PER_MM, face.size.height * _DOTS_PER_MM
    return 2 * round(width / 2), 2 * round(height / 2)


def _largest_grid(face: Face) -> tuple[int, int]:
    """Large cards get fewer places, so that small print stays sharp."""
    width, height = _cell_of(face)
    room = _MOST_DOTS / 1.5
    return min(_MOST_COLUMNS, int(room // width)), min(_MOST_ROWS, int(room // height))
