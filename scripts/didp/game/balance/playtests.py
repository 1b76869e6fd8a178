"""Many games played by bots, counted up."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from didp.game.balance.intervals import Interval, proportion

Record = dict[str, Any]  # one game, as the runner reports it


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

    @property
    def seat_questions(self) -> int:
        """With two seats, one's share tells the other's."""
        return 1 if self.players == 2 else self.players

    def shares(self, questions: int | None = None) -> list[Interval]:
        asked = questions or self.seat_questions
        return [proportion(points, self.decided, asked) for points in self.points]

    @property
    def lengths(self) -> list[tuple[int, int]]:
        return sorted((int(turns), count) for turns, count in self.turns.items())

    def length_at(self, fraction: float) -> int:
        """That fraction of the finished games took no more turns than this."""
        seen = 0
        for turns, count in self.lengths:
            seen += count
            if seen >= fraction * self.finished:
                return turns
        return 0


def summarise(records: list[Record], players: int, actions: list[str]) -> Summary:
    finished = [game for game in records if not game["fault"]]
    decided = [game["winners"] for game in finished if _is_decided(game, players)]
    used = Counter(name for game in records for name in game["actions"])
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
    )


def skill_in(records: list[Record], players: int) -> Skill:
    decided = [game for game in records if _is_decided(game, players)]
    won = (game["winners"] for game in decided if game["thinking_seat"] in game["winners"])
    return Skill(len(records), len(decided), sum(1 / len(winners) for winners in won))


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
