"""Many games played by bots, counted up."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from didp.game.balance.cards import CardEffect, CardUse, count_cards, effects
from didp.game.balance.choices import Choice, count_choices
from didp.game.balance.intervals import Interval, proportion

Record = dict[str, Any]  # one game, as the runner reports it
ENOUGH_GAMES = 30  # fewer say next to nothing
EVERY_SEAT = -1  # as a thinking seat


@dataclass(frozen=True)
class Fault:
    """The first of all the games that went wrong in the same way."""

    kind: str
    message: str
    count: int
    seed: str
    moves: int
    action: str | None = None
    where: str | None = None
    thinking_seat: int | None = None
    replay: str | None = None


@dataclass(frozen=True)
class Skill:
    games: int
    decided: int
    points: float  # the thinking bot's
    won_together: int | None = None  # games with a winner, if all the bots thought

    @property
    def share(self) -> Interval:
        return proportion(self.points, self.decided)


@dataclass(frozen=True)
class Summary:
    players: int
    games: int
    finished: int
    decided: int  # somebody won and somebody did not
    draws: int
    all_won: int
    all_lost: int
    wins: list[int]  # by seat, alone
    shared_wins: list[int]
    points: list[float]  # by seat: a decided game is one point, split among its winners
    turns: dict[str, int]  # how many games took so many turns
    actions: dict[str, int]  # in how many games each was used; empty if nobody counted
    faults: list[Fault] = field(default_factory=list)
    stopped_early: bool = False
    skill: Skill | None = None
    seed: str = ""
    version: str = ""
    at: str = ""
    last_simulated: str = ""  # later than `at` if these rules have had a lesser run since
    labels: dict[str, str] = field(default_factory=dict)  # of the actions that have a fixed one
    cards: list[CardUse] = field(default_factory=list)
    scores: dict[str, int] = field(default_factory=dict)  # how often a player ended on each
    winning_scores: dict[str, int] = field(default_factory=dict)
    margins: dict[str, int] = field(default_factory=dict)  # between the winner and the next
    choices: list[Choice] = field(default_factory=list)
    has_other_tables: bool = False  # the game is for other numbers of players too

    @property
    def is_comparable(self) -> bool:
        return not self.stopped_early and self.finished >= ENOUGH_GAMES

    @property
    def is_cooperative(self) -> bool:
        """All won or lost together in every game that was not drawn, as a solo player does."""
        return not self.decided and self.finished > self.draws

    @property
    def has_wins_and_losses(self) -> bool:
        return bool(self.decided or (self.all_won and self.all_lost))

    @property
    def win_chances(self) -> dict[str, Interval]:
        """Of a co-operative game, by the kind of bot."""
        if not self.is_cooperative:
            return {}
        chances = {"random": proportion(self.all_won, self.finished)}
        if self.skill and self.skill.won_together is not None:
            chances["thinking"] = proportion(self.skill.won_together, self.skill.games)
        return chances

    @property
    def card_effects(self) -> list[CardEffect]:
        return (
            effects(self.cards, self.finished, len(self.cards)) if self.has_wins_and_losses else []
        )

    @property
    def choice_effects(self) -> list[tuple[Choice, list[CardEffect]]]:
        """The most striking first. The ranges hold for the options of all choices at once."""
        compared = [each for each in self.choices if each.can_be_compared]
        questions = sum(len(each.options) for each in compared)
        found = [(each, effects(each.options, self.finished, questions)) for each in compared]
        found = [pair for pair in found if pair[1] and self.has_wins_and_losses]
        return sorted(found, key=lambda pair: -pair[1][0].at_least)

    def label_of(self, action: str) -> str:
        return _label_of(self.labels, action)

    def title_of(self, choice: Choice) -> str:
        if choice.kind == "opening":
            return "The first move"
        return self.label_of(choice.name) if choice.kind == "action" else choice.name

    @property
    def seat_questions(self) -> int:
        """With two seats, one's share tells the other's."""
        return 1 if self.players == 2 else self.players

    def shares(self, questions: int | None = None) -> list[Interval]:
        asked = questions or self.seat_questions
        return [proportion(points, self.decided, asked) for points in self.points]

    def length_at(self, fraction: float) -> int:
        """That fraction of the finished games took no more turns than this."""
        return int(quantile(self.turns, fraction))


def _label_of(labels: Mapping[str, str], action: str) -> str:
    """Without a fixed label, `buildTheLighthouse` reads "Build the lighthouse"."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+", " ", action)
    return labels.get(action) or spaced.strip().capitalize()


def histogram(counts: dict[str, int]) -> list[tuple[float, int]]:
    """Each value with how often it came up, the lowest first."""
    return sorted((float(value), count) for value, count in counts.items())


def quantile(counts: dict[str, int], fraction: float) -> float:
    """That fraction of the values is no higher than this."""
    seen, total = 0, sum(counts.values())
    for value, count in histogram(counts):
        seen += count
        if seen >= fraction * total:
            return value
    return 0


def summarise(
    records: list[Record],
    players: int,
    actions: list[str],
    cards: Sequence[str] = (),
    names: Record | None = None,
) -> Summary:
    """`names` has the runner's `labels`, `deck_of` and `table_of`."""
    labels, deck_of, table_of = (
        (names or {}).get(k, {}) for k in ("labels", "deck_of", "table_of")
    )
    finished = [game for game in records if not game["fault"]]
    decided = [game["winners"] for game in finished if _is_decided(game, players)]
    used = Counter(name for game in records for name in game["actions"])
    scored = [game for game in finished if game.get("scores")]
    won = [game for game in scored if game["winners"]]
    seats = range(players)
    return Summary(
        players=players,
        games=len(records),
        finished=len(finished),
        decided=len(decided),
        draws=sum(game["draw"] for game in finished),
        all_won=sum(len(game["winners"]) == players for game in finished),
        all_lost=sum(not game["winners"] and not game["draw"] for game in finished),
        wins=[decided.count([seat]) for seat in seats],
        shared_wins=[sum(seat in won and len(won) > 1 for won in decided) for seat in seats],
        points=[sum(1 / len(won) for won in decided if seat in won) for seat in seats],
        turns=dict(Counter(str(game["turns"]) for game in finished)),
        actions={name: used[name] for name in actions} if used else {},
        faults=faults_in(records),
        labels=labels,
        cards=count_cards(finished, players, {name: deck_of.get(name, "") for name in cards}),
        choices=count_choices(finished, players, table_of, partial(_label_of, labels)),
        scores=_counts(score for game in scored for score in game["scores"]),
        winning_scores=_counts(_winning_score(game) for game in won),
        margins=_counts(_margin(game) for game in won if _is_decided(game, players)),
    )


def skill_in(records: list[Record], players: int) -> Skill:
    decided = [game for game in records if _is_decided(game, players)]
    won = (game["winners"] for game in decided if game["thinking_seat"] in game["winners"])
    return Skill(len(records), len(decided), sum(1 / len(winners) for winners in won))


def skill_together(records: list[Record]) -> Skill:
    finished = [game for game in records if not game["fault"]]
    return Skill(len(finished), 0, 0, sum(bool(game["winners"]) for game in finished))


def faults_in(records: list[Record]) -> list[Fault]:
    alike: dict[tuple[str, ...], list[Record]] = {}
    for game in records:
        if fault := game["fault"]:
            alike.setdefault((fault["kind"], fault["action"], fault["where"]), []).append(game)
    return [
        Fault(
            **{key: games[0]["fault"][key] for key in ("kind", "message", "action", "where")},
            **{key: games[0][key] for key in ("seed", "moves", "thinking_seat")},
            count=len(games),
        )
        for games in alike.values()
    ]


def _is_decided(game: Record, players: int) -> bool:
    return not game["fault"] and 0 < len(game["winners"]) < players


def _winning_score(game: Record) -> float:
    return float(game["scores"][game["winners"][0]])


def _margin(game: Record) -> float:
    others = (score for seat, score in enumerate(game["scores"]) if seat not in game["winners"])
    return float(min(abs(_winning_score(game) - score) for score in others))


def _counts(values: Iterable[float]) -> dict[str, int]:
    return dict(Counter(f"{round(value, 2):.12g}" for value in values))
