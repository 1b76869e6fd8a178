"""The findings raise no more false alarms than they admit to."""

from random import Random

import pytest

from didp.game.balance.findings import changes, findings
from didp.game.balance.intervals import proportion
from didp.game.balance.playtests import summarise


def game(winners, turns=9, draw=False):
    facts = {"turns": turns, "draw": draw, "actions": {"go": 1}, "fault": None}
    return {"winners": sorted(winners), **facts}


def sample(random, weights, games, draws=0.0):
    seats = range(len(weights))
    records = [
        game([], draw=True)
        if random.random() < draws
        else game({*random.choices(seats, weights, k=1 + (random.random() < draws))})
        for _ in range(games)
    ]
    return summarise(records, len(weights), ["go"])


def topics(summary):
    return [found.topic for found in findings(summary)]


def test_the_interval_is_the_published_one():
    # Newcombe 1998, the score method with continuity correction.
    found = proportion(81, 263)
    assert (found.low, found.high) == pytest.approx((0.2535, 0.3682), abs=1e-4)


@pytest.mark.parametrize(
    ("players", "games", "draws"), [(2, 10, 0), (2, 100, 0.3), (4, 100, 0.2), (6, 100, 0)]
)
def test_a_fair_game_seldom_raises_an_alarm(players, games, draws):
    random = Random(1)
    alarms = sum("seat" in topics(sample(random, [1] * players, games, draws)) for _ in range(600))
    assert alarms <= 30


def test_an_advantage_is_found_and_its_size_is_covered():
    random = Random(2)
    runs = [sample(random, [0.6, 0.4], 500) for _ in range(100)]
    assert sum("seat" in topics(run) for run in runs) >= 95
    assert sum(run.shares()[0].covers(0.6) for run in runs) >= 92


def test_the_same_game_is_seldom_said_to_have_changed():
    random = Random(3)
    pairs = ([sample(random, [2, 1, 1], 100, 0.1) for _ in range(2)] for _ in range(200))
    assert sum("went" in changes(*pair)[0] for pair in pairs) <= 10


def test_shared_wins_are_split_and_games_without_a_loser_are_set_apart():
    records = [game([0]), game([0, 1]), game([0, 1, 2]), game([]), game([], draw=True)]
    summary = summarise(records, 3, ["go", "wait"])
    assert (summary.wins, summary.shared_wins) == ([1, 0, 0], [1, 1, 0])
    assert [share.value for share in summary.shares()] == [0.75, 0.25, 0]
    assert topics(summary) == ["fair", "length", "draws", "together", "together", "unused"]


def test_a_cooperative_games_win_rate_is_compared():
    hard, easy = ([game([0, 1])] * won + [game([])] * (100 - won) for won in (20, 80))
    said = changes(*(summarise(records, 2, ["go"]) for records in (hard, easy)))
    assert said == ["Games that everybody wins went from 20% to 80%."]
