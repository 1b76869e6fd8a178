"""How often each card was taken or played, and how those who had it fared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from didp.game.balance.intervals import CAUTION, Interval, proportion


@dataclass(frozen=True)
class CardUse:
    name: str
    games: int  # in which somebody took or played it
    times: int  # how often it was, in games that were not drawn
    wins: float  # of those times
    evidence: float  # what the times are worth: those that share one result count for less

    def win_rate(self, cards: int) -> Interval:
        """The range allows for looking at that many cards at once."""
        wins = self.wins / self.times * self.evidence if self.times else 0
        return proportion(wins, self.evidence, cards * CAUTION)


@dataclass(frozen=True)
class CardEffect:
    name: str
    games: int
    taken: Interval  # the share of games
    wins: Interval
    average: float  # the win rate that goes with any card

    @property
    def lift(self) -> Interval:
        wins, average = self.wins, self.average
        return Interval(wins.value - average, wins.low - average, wins.high - average)

    @property
    def at_least(self) -> float:
        """How far it surely lies from the average. Not above 0 if that may be chance."""
        return max(self.lift.low, -self.lift.high)

    @property
    def stands_out(self) -> bool:
        return self.at_least > 0


def count_cards(
    finished: list[dict[str, Any]], players: int, names: Sequence[str]
) -> list[CardUse]:
    return [_count(name, [g for g in finished if g["cards"].get(name)], players) for name in names]


def effects(cards: list[CardUse], games: int) -> list[CardEffect]:
    """The most striking first.

    A card is held against the average card and not against a fair share, since whoever takes
    more cards of any kind usually wins.
    """
    times = sum(card.times for card in cards)
    if not times:
        return []
    average = sum(card.wins for card in cards) / times
    found = [
        CardEffect(
            card.name,
            card.games,
            proportion(card.games, games, len(cards) * CAUTION),
            card.win_rate(len(cards)) if card.times else Interval(average, 0, 1),
            average,
        )
        for card in cards
    ]
    return sorted(found, key=lambda effect: -effect.at_least)


def _count(name: str, games: list[dict[str, Any]], players: int) -> CardUse:
    times, wins, squares = 0, 0.0, 0
    for game in games:
        if game["draw"]:
            continue
        winners = game["winners"]
        prize = 1.0 if len(winners) in (0, players) else 1 / len(winners)
        for has_won, count in Counter(seat in winners for seat in game["cards"][name]).items():
            times += count
            wins += count * prize if has_won else 0
            squares += count * count
    # Kish's effective sample size
    return CardUse(name, len(games), times, wins, times * times / squares if times else 0)
