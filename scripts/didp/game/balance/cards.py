"""How often each card was taken or played, and how those who had it fared.

An option of a choice is counted in the same way.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from didp.game.balance.intervals import CAUTION, Interval, proportion


@dataclass(frozen=True)
class CardUse:
    name: str
    games: int  # in which somebody took or played it
    times: int  # how often it was, in games that were not drawn
    wins: float  # of those times
    evidence: float  # what the times are worth: those that share one result count for less
    deck: str = ""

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
    average: float  # the win rate that goes with any card of its deck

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
    finished: list[dict[str, Any]], players: int, deck_of: Mapping[str, str]
) -> list[CardUse]:
    cards = []
    for name, deck in deck_of.items():
        games = [(game, game["cards"][name]) for game in finished if game["cards"].get(name)]
        cards.append(replace(count_use(name, games, players), deck=deck))
    return cards


def effects(cards: list[CardUse], games: int, questions: int) -> list[CardEffect]:
    """Return the most striking first. `questions` is how many are looked at, all at once.

    A card is held against the average card of its deck and not against a fair share, since whoever
    takes more cards of any kind usually wins.
    """
    found = []
    for deck in dict.fromkeys(card.deck for card in cards):
        own = [card for card in cards if card.deck == deck]
        times = sum(card.times for card in own)
        if not times:
            continue
        average = sum(card.wins for card in own) / times
        for card in own:
            taken = proportion(card.games, games, questions * CAUTION)
            wins = card.win_rate(questions) if card.times else Interval(average, 0, 1)
            found.append(CardEffect(card.name, card.games, taken, wins, average))
    return sorted(found, key=lambda effect: -effect.at_least)


def count_use(name: str, games: list[tuple[dict[str, Any], list[int]]], players: int) -> CardUse:
    """Each game comes with a seat for each use."""
    times, wins, squares = 0, 0.0, 0
    for game, seats in games:
        if game["draw"]:
            continue
        winners = game["winners"]
        prize = 1.0 if len(winners) in (0, players) else 1 / len(winners)
        for has_won, count in Counter(seat in winners for seat in seats).items():
            times += count
            wins += count * prize if has_won else 0
            squares += count * count
    # Kish's effective sample size
    return CardUse(name, len(games), times, wins, times * times / squares if times else 0)
