"""Put the cards into sheets of nine, and the rules into chapters."""

from dataclasses import dataclass
from itertools import groupby

from didp.game.cards.mistakes import quoted
from didp.game.cards.sheet import Sheet
from didp.game.printing.faces import faces_of
from didp.game.rules import Rule
from didp.system.resources import render

_ON_A_PAGE = 9


@dataclass(frozen=True)
class Printout:
    html: str
    cards: int
    card_pages: int
    notes: list[str]


def printout(name: str, sheet: Sheet | None, left_out: set[str], rules: list[Rule]) -> Printout:
    faces = faces_of(sheet, left_out) if sheet else []
    deck = [face for face, copies in faces for _ in range(copies)]
    pages = [deck[first : first + _ON_A_PAGE] for first in range(0, len(deck), _ON_A_PAGE)]
    used = {face.picture for face, _ in faces}
    pictures = {
        number: each.as_address()
        for number, each in enumerate(sheet.pictures if sheet else [])
        if number in used
    }
    chapters = [(title, list(own)) for title, own in groupby(rules, lambda rule: rule.feature)]
    html = render("game/print.html", name=name, pages=pages, pictures=pictures, chapters=chapters)
    notes = [
        f"The words of {quoted(face.name)} may not fit on its card."
        for face, _ in faces
        if not face.fits
    ]
    return Printout(html, len(deck), len(pages), notes)
