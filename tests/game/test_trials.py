"""`--try` reads a cell as a designer types it, or says what is wrong."""

import json

import pytest

from didp.game.balance.trials import read_trials
from didp.system.problems import Refused

ROWS = [
    {"name": "St. Héron's Inn", "count": 1, "cost": 3, "no. of uses": 1, "rare": False},
    {"name": "1+1=2", "count": 1, "cost": None, "text": "Gain 1"},
]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "src/rules").mkdir(parents=True)
    (tmp_path / "src/rules/cards.json").write_text(json.dumps(ROWS))
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "row", "column", "value"),
    [
        ("st. he\u0301ron\u2019s  inn . COST = 2,5", 0, "cost", 2.5),
        ("St. Héron's Inn.No. of uses=-2", 0, "no. of uses", -2),
        ("St. Héron's Inn.Rare=Yes", 0, "rare", True),
        ("1+1=2.Cost=2.0", 1, "cost", 2),
        ("1+1=2.Count=0", 1, "count", 0),
        ("1+1=2.Text=2. x=3", 1, "text", "2. x=3"),
    ],
)
def test_a_cell_is_found_and_typed_like_its_column(root, typed, row, column, value):
    [trial] = read_trials(root, [typed])
    assert (trial.card, trial.column, repr(trial.value)) == (ROWS[row]["name"], column, repr(value))
    assert read_trials(root, [trial.option]) == [trial]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Cost=2", "does not name a card, a column and a value"),
        ("St Heron's Inn.Cost=2", 'the nearest is "St. Héron\'s Inn"'),
        ("1+1=2.Colour=red", 'no column "Colour"'),
        ("1+1=2.Cost=two", "holds numbers"),
        ("1+1=2.Cost=1,000", "holds numbers"),
        ("1+1=2.Count=1.5", "whole number"),
        ("1+1=2.Name=Two", "name cannot be tried"),
    ],
)
def test_a_mistake_is_named(root, typed, words):
    with pytest.raises(Refused, match=words):
        read_trials(root, [typed])


def test_a_game_without_a_sheet_is_told_so(tmp_path):
    with pytest.raises(Refused, match="has no sheet"):
        read_trials(tmp_path, ["Smuggler.Cost=2"])


def test_any_table_can_be_tried_and_a_name_in_two_of_them_needs_its_tab(root):
    tables = {
        "tuning": {"name": "Tuning", "role": "numbers", "values": {"startingCoins": 4}},
        "oldTown": {
            "name": "Old town",
            "role": "places",
            "rows": [{"name": "Mill", "coinYield": 1}],
        },
        "events": {"name": "Events", "role": "deck", "rows": [{"name": "1+1=2", "cost": 5}]},
    }
    (root / "src/rules/sheetTables.json").write_text(json.dumps(tables))
    typed = ["starting coins=6", "Mill.Coin yield=2", "Events.1+1=2.Cost=3"]
    trials = read_trials(root, typed)
    assert [(each.table, each.column, each.was, each.value) for each in trials] == [
        ("tuning", "startingCoins", 4, 6),
        ("oldTown", "coinYield", 1, 2),
        ("events", "cost", 5, 3),
    ]
    assert read_trials(root, [trial.option for trial in trials]) == trials
    for wrong, words in (("1+1=2.Cost=3", "several tabs"), ("Start coins=6", '"starting coins"')):
        with pytest.raises(Refused, match=words):
            read_trials(root, [wrong])
