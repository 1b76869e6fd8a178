"""Find a tab's row of headings, and which columns hold the name, the count and the picture."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from didp.game.cards import vocabulary
from didp.game.cards.cells import Cell, Row, key_of
from didp.game.cards.link import LinkedTab
from didp.game.cards.mistakes import Mistake, all_quoted, quoted
from didp.game.cards.values import readings, usual_kind
from didp.game.cards.vocabulary import camel_case, heading_words

_ROWS_TO_SEARCH = 30
_TELLING = {*vocabulary.NAME, *vocabulary.COUNT, *vocabulary.NUMBER_NAME}


@dataclass(frozen=True)
class Heading:
    text: str
    key: str  # what the rules call the column
    place: int  # from 0


def split_at_headings(rows: list[Row]) -> tuple[list[Row], Row | None, list[Row]]:
    """Return the titles above the table, its headings if it has any, and its other rows."""
    top = rows[:_ROWS_TO_SEARCH]
    widths = sorted(len(row.filled) for row in top)
    usual_width = widths[len(widths) // 2] if widths else 0
    wide = [row for row in top if 2 * len(row.filled) > usual_width]
    telling = [row for row in wide if any(map(_is_telling, row.cells))]
    named = [row for row in rows if any(key_of(cell.text) == "name" for cell in row.cells)]
    if not wide:
        return rows, None, []
    # Headings are words, and stand above the first row that has a number.
    in_words = [row for row in wide if _is_in_words(row)]
    first_numbers = min((row.number for row in wide if row not in in_words), default=None)
    likely = [row for row in telling if first_numbers is None or row.number <= first_numbers]
    found = next(iter([*named, *likely]), wide[0])
    if likely and len(likely[0].filled) >= len(found.filled) > 1:
        found = min(found, likely[0], key=lambda row: row.number)  # a card may be called Name
    at = rows.index(found)
    if named or likely or _is_in_words(found) or _is_above_numbers(found, rows[at + 1 :]):
        return rows[:at], found, rows[at + 1 :]
    return rows[:at], None, rows[at:]


def _is_telling(cell: Cell) -> bool:
    heading = heading_words(cell.text)
    return heading in _TELLING or heading.endswith(" name")


def _is_in_words(row: Row) -> bool:
    return not any(map(readings, row.filled))


def _is_above_numbers(row: Row, below: list[Row]) -> bool:
    """Return True if one of its words stands over a column of numbers, as only a heading does."""
    return any(
        cell.text and not readings(cell) and usual_kind(cells_at(place, below)) == "number"
        for place, cell in enumerate(row.cells)
    )


def cells_at(place: int, rows: list[Row]) -> list[Cell]:
    return [row.cells[place] if place < len(row.cells) else Cell() for row in rows]


def letter_of(place: int) -> str:
    """Return what a spreadsheet calls the column."""
    before, last = divmod(place, 26)
    return (letter_of(before - 1) if before else "") + chr(ord("A") + last)


def read_headings(
    top: Row | None,
    rows: list[Row],
    linked: LinkedTab,
    known_keys: Collection[str],
    is_picture: Callable[[str], bool],
) -> tuple[list[Heading], list[str]]:
    """Return the columns, and notes. One that the game knows under its own key keeps that key."""
    texts = _texts(top, rows)
    own_key = key_of if linked.role == "deck" else camel_case
    chosen = {
        p: linked.headings[key_of(t)] for p, t in texts.items() if key_of(t) in linked.headings
    }
    keys = {place: own_key(chosen.get(place, text)) for place, text in texts.items()}
    notes = _number_the_repeated(keys, texts, top)
    free = {p: heading_words(texts[p]) for p in texts if p not in chosen}

    found = {
        "name": _name_column(free, rows, is_headed=top is not None),
        "count": _first(free, vocabulary.COUNT, lambda p: _holds_counts(cells_at(p, rows))),
        "image": _first(
            free, vocabulary.IMAGE, lambda p: any(is_picture(c.text) for c in cells_at(p, rows))
        ),
        "neighbours": _first(free, vocabulary.NEIGHBOURS, lambda _: linked.role == "places"),
    }
    for meaning, place in found.items():
        if place is None or meaning in keys.values():
            continue
        heading, wanted = quoted(texts[place]), meaning.capitalize()
        if keys[place] in known_keys:
            notes.append(
                f"{heading} is not read as {wanted}, since the game knows it by its own heading. "
                "`didp cards --accept` changes that."
            )
        else:
            keys[place] = meaning
            notes.append(f"Read {heading} as {wanted}.")

    maybe = _first(free, vocabulary.MAYBE_COUNT, lambda p: _holds_counts(cells_at(p, rows)))
    if maybe is not None and linked.role == "deck" and "count" not in keys.values():
        notes.append(
            f"Each row is one card. If {quoted(texts[maybe])} is the number of copies, head it "
            "Count, or give `--heading HEADING=Count`."
        )
    return [Heading(texts[place], keys[place], place) for place in texts], notes


def _texts(top: Row | None, rows: list[Row]) -> dict[int, str]:
    """A column without a heading is called by its letter, if it comes first or none has one."""
    width = max(len(row.cells) for row in rows)
    used = [place for place in range(width) if any(cell.text for cell in cells_at(place, rows))]
    if top is None:
        return {place: f"Column {letter_of(place)}" for place in used}
    texts = {
        place: " ".join(cell.text.split()) for place, cell in enumerate(top.cells) if cell.text
    }
    has_name = any(heading_words(text) in vocabulary.NAME for text in texts.values())
    if used and used[0] < min(texts, default=0) and not has_name:
        return {used[0]: f"Column {letter_of(used[0])}"} | texts
    return texts


def _number_the_repeated(keys: dict[int, str], texts: dict[int, str], top: Row | None) -> list[str]:
    repeats, seen = [], set()
    for place, key in keys.items():
        if key in seen and key in ("name", "count") and top:
            fix = "Give one of them another heading, and save the sheet."
            raise Mistake("two columns have this heading", fix, top.number, texts[place])
        number = 1
        while keys[place] in seen:
            number += 1
            keys[place] = f"{key}{number}"
        if number > 1:
            repeats.append(texts[place])
        seen.add(keys[place])
    return [f"A heading that comes again gets a number: {all_quoted(repeats)}."] if repeats else []


def _first(
    headings: dict[int, str], wanted: tuple[str, ...], suits: Callable[[int], bool]
) -> int | None:
    places = (place for word in wanted for place, heading in headings.items() if heading == word)
    return next(filter(suits, places), None)


def _name_column(headings: dict[int, str], rows: list[Row], *, is_headed: bool) -> int | None:
    """A heading such as Title or Front Name, or else a first column of short, distinct words."""

    def holds_words(place: int) -> bool:
        cells = cells_at(place, rows)
        return usual_kind(cells) == "text" and any(cell.text for cell in cells)

    def suits(place: int) -> bool:  # "Card" and "Nombre" may head a number
        return holds_words(place) or headings[place] not in ("card", "karte", "nombre")

    exact = _first(headings, vocabulary.NAME, suits)
    if exact is not None:
        return exact
    for place, heading in headings.items():
        parts = set(heading.split())
        if parts & {"name", "title"} and not parts & {"file", "image"} and holds_words(place):
            return place
    first = min(headings, default=None)
    if first is None or not holds_words(first) or headings[first] in vocabulary.RULE_TEXT:
        return None
    names = [cell.text for cell in cells_at(first, rows)]
    are_distinct = len(set(names)) == len(names) or not is_headed
    return first if are_distinct and all(len(name) <= 40 for name in names) else None


def _holds_counts(cells: list[Cell]) -> bool:
    numbers = [number for cell in cells for number in readings(cell).values()]
    return usual_kind(cells) == "number" and any(isinstance(n, int) and n > 0 for n in numbers)
