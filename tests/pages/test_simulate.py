"""`didp simulate` finds what is planted in a game, and `didp share` packs one that plays."""

import json
import shlex
from pathlib import Path

import pytest

from support.browser import PHONE, chromium, fits_width, open_page
from support.node import game_folder
from support.repo import Repo, codes
from support.table import SEEDED, headline, play_to_end, start

pytestmark = pytest.mark.slow
RULES = "src/rules/index.ts"

# One roll of a hundred-sided die decides: up to EDGE, the first player wins.
COIN = """export const game = {
  setup: () => ({ roll: 0 }),
  moves: { roll({ G, random }) { G.roll = random.Die(100) }, '<b>rest'() {} },
  endIf: ({ G }) => G.roll && { winner: G.roll <= EDGE ? '0' : '1' },
  ai: { enumerate: () => [{ move: 'roll' }] },
}"""
# Each game draws one of five faults.
FAULTY = """import { INVALID_MOVE } from 'boardgame.io/core'
export const game = {
  setup: ({ random }) => ({ plant: random.Die(5), steps: 0 }),
  moves: { step({ G }) {
    if (++G.steps < 3) return
    if (G.plant === 1) throw new Error('no such card')
    if (G.plant === 2) return INVALID_MOVE
    if (G.plant === 3) G.steps += G.missing
  } },
  ai: { enumerate: (G) => (G.plant === 4 && G.steps === 3 ? [] : [{ move: 'step' }]) },
}"""
HIGHER_WINS = """export const game = {
  setup: () => ({ picks: [] }),
  turn: { maxMoves: 1 },
  moves: { pick({ G }, n) { G.picks.push(n) } },
  endIf: ({ G: { picks: [a, b] } }) => b && (a === b ? { draw: true } : { winner: +(b > a) }),
  ai: { enumerate: () => [1, 2, 3, 4, 5].map((n) => ({ move: 'pick', args: [n] })) },
}"""


@pytest.fixture
def game(tmp_path):
    return Repo.install(game_folder(tmp_path / "game"), git=False)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def topics(result):
    return {found["topic"]: found for found in result["findings"]}


def test_an_advantage_is_found_and_its_cure_is_set_beside_it(game, browser):
    game.write(RULES, COIN.replace("EDGE", "65"))
    tilted = game.ok("simulate", "--games", 400, "--jobs", 1)
    assert (tilted["games"], tilted["finished"], sum(tilted["wins"])) == (400, 400, 400)
    assert 0.5 < tilted["shares"][0]["low"] < 0.65 < tilted["shares"][0]["high"]
    kept = json.loads(game.read(".didp/balance/findings.json"))["findings"]
    assert kept[0]["text"].startswith("Player 1 has an advantage")
    assert [row["fault"] for row in kept] == [False, False]

    game.write(".didp/balance/torn-2p.json", '{"format": 1, "players"')
    game.write(RULES, COIN.replace("EDGE", "50"))
    fair = game.ok("simulate", "--games", 400, "--jobs", 1)
    assert "seat" not in topics(fair)
    assert '"<b>rest"' in topics(fair)["unused"]["text"]
    assert fair["before"] == tilted["version"] != fair["version"]
    assert "share of the wins went from" in fair["changes"][0]
    with open_page(browser, Path(fair["page"]).as_uri(), PHONE) as page:
        assert fits_width(page)
        assert page.locator("#seats rect.now, #seats rect.before").count() == 4
        assert "<b>rest" in page.locator("#actions").inner_text()


def test_each_fault_is_found_with_a_command_that_replays_it(game):
    game.write(RULES, FAULTY)
    result = game.ok("simulate", "--games", 50, "--max-moves", 9, "--players", 2)
    kinds = {fault["kind"] for fault in result["faults"]}
    assert kinds == {"throws", "stuck", "never_ends", "illegal_move", "nan"}
    assert set(topics(result)) == {"fault", "stopped"}
    kept = json.loads(game.read(".didp/balance/findings.json"))["findings"]
    assert [row["fault"] for row in kept] == [True] * 5
    for fault in result["faults"]:
        program, *arguments = shlex.split(fault["replay"])
        assert program == ".didp/didp"
        shown = game.run(*arguments).out
        assert f"{fault['moves']}. Player 1: step\nHere it goes wrong: {fault['message']}" in shown


def test_thinking_is_seen_to_pay(game):
    game.write(RULES, HIGHER_WINS)
    result = game.ok("simulate", "--games", 30, "--thinking", "--jobs", 1)
    assert (result["games"], result["skill"]["games"]) == (30, 30)
    assert "hidden cards" in topics(result)["skill"]["text"]


def test_bad_requests_are_explained(repo):
    assert codes(repo.refused("simulate")) == codes(repo.refused("share")) == ["no_game"]
    for wrong in (("--games", 0), ("--seed", "a b")):
        assert codes(repo.refused("simulate", *wrong, status=2)) == ["usage"]


def test_the_shared_file_is_played_offline_and_replaces_nothing_of_a_stranger(game, browser):
    assert codes(game.refused("share", "--out", "index.html")) == ["foreign_file"]
    game.write(".didp/config.yaml", "checks: {test: 'true'}\n")
    game.ok("start", "--workflow", "quick", "Tidy")
    game.write("notes.txt", "tidy\n")
    game.ok("advance")
    before = game.ok("validate")["checkpoints"]
    assert before[1]["proof"] == "holds"
    shared = Path(game.ok("share")["path"])
    assert game.ok("checkpoints")["checkpoints"] == before
    with open_page(browser, shared.as_uri(), script=SEEDED) as page:
        start(page, "Person", "Bot")
        assert len(play_to_end(page)) >= 10
        assert headline(page)
