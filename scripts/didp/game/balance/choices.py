"""What players choose, such as a faction, a place or an opening, and how they then fare."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from didp.game.balance.cards import CardUse, count_use

Record = dict[str, Any]
Seats = dict[str, list[int]]  # for each option, a seat for each time that it was chosen
MOST_OPTIONS = 60  # templates/runner/tally.ts sends one more


@dataclass(frozen=True)
class Choice:
    """Options that are held against each other."""

    name: str  # of an action or a table
    kind: Literal["action", "opening", "held"]
    options: list[CardUse]  # empty if there are too many to compare
    is_made_once: bool = False  # by each player, as a faction is

    @property
    def can_be_compared(self) -> bool:
        return len(self.options) > 1


def count_choices(
    finished: list[Record],
    players: int,
    table_of: Mapping[str, str],
    label_of: Callable[[str], str],
) -> list[Choice]:
    """`table_of` has the table of each thing that a player may hold."""

    def choice(name: str, kind: Literal["action", "opening", "held"], made: list[Seats]) -> Choice:
        names = sorted({option for seats in made for option in seats})
        if len(names) > MOST_OPTIONS:
            return Choice(name, kind, [])
        games = list(zip(finished, made, strict=True))
        options = [
            count_use(
                each, [(game, seats[each]) for game, seats in games if each in seats], players
            )
            for each in names
        ]
        return Choice(name, kind, options, all(map(_has_no_seat_twice, made)))

    actions = dict.fromkeys(action for game in finished for action in game.get("choices", {}))
    found = [
        choice(action, "action", [game["choices"].get(action, {}) for game in finished])
        for action in actions
    ]
    chosen = [{option.name for option in each.options} for each in found]
    for table in dict.fromkeys(table_of.values()):
        held = [
            {name: seats for name, seats in game["held"].items() if table_of[name] == table}
            for game in finished
        ]
        names = {name for seats in held for name in seats}
        if names and not any(names <= options for options in chosen):
            found.append(choice(table, "held", held))
    set_up = {each.name for each in found if each.kind == "action" and each.is_made_once}
    openings = [_openings(game, set_up, label_of) for game in finished]
    if len({name for seats in openings for name in seats}) > 1:
        found.append(choice("", "opening", openings))
    return found


def _has_no_seat_twice(made: Seats) -> bool:
    seats = [seat for each in made.values() for seat in each]
    return len(seats) == len(set(seats))


def _openings(game: Record, set_up: set[str], label_of: Callable[[str], str]) -> Seats:
    """Return each player's first move, after any choice that is made once."""
    openings: Seats = {}
    for seat, moves in enumerate(game.get("first_moves", [])):
        labels = [label or label_of(action) for action, label in moves if action not in set_up]
        if labels:
            openings.setdefault(labels[0], []).append(seat)
    return openings
