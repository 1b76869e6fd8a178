"""The runner plays games, finds their faults and repeats itself exactly."""

import json

import pytest

from support.node import RUNNER_LINE, game_folder, node, run_runner

pytestmark = pytest.mark.slow

# Ten steps, two players. The third step goes wrong in the way that the seed names.
PLANTED = """import { INVALID_MOVE } from 'boardgame.io/core'
console.log('loading')
export const game = {
  minPlayers: 2,
  maxPlayers: 3,
  plugins: [{ name: 'plant', setup: ({ game }) => game.seed, api: ({ data }) => data }],
  setup: ({ plant }) => ({ plant: plant.split('-')[0], steps: 0, purse: { coins: [0] } }),
  turn: { maxMoves: 1, onEnd({ G, events }) { if (G.plant === 'event') events.endTurn() } },
  phases: { later: { moves: { bid() {} }, turn: { stages: { s: { moves: { reply() {} } } } } } },
  moves: {
    step({ G, random }) {
      process.stdout.write('noise')
      if (++G.steps !== 3) return
      if (G.plant === 'throws') throw new Error('no such card')
      if (G.plant === 'sometimes' && random.D4() === 1) throw new Error('bad luck')
      if (G.plant === 'illegal') return INVALID_MOVE
      if (G.plant === 'nan') G.purse.coins[0] += G.missing
      if (G.plant === 'set') G.purse = new Set()
      if (G.plant === 'unseeded') Math.random()
      if (G.plant === 'exits') process.exit()
      while (G.plant === 'loop');
    },
  },
  endIf: ({ G }) => G.steps === 10 && G.plant !== 'endless' && { winners: ['1', '0'] },
  ai: { enumerate: (G) => (G.plant === 'stuck' && G.steps === 3 ? [] : [{ move: 'step' }]) },
}
"""

# Whoever names the higher number wins, so thought should nearly always beat chance.
SKILL = """export const game = {
  setup: () => ({ picks: [] }),
  turn: { maxMoves: 1 },
  moves: { pick({ G }, n) { G.picks.push(n) } },
  endIf({ G: { picks: [a, b] } }) {
    if (b !== undefined) return a === b ? { draw: true } : { winner: a > b ? '0' : '1' }
  },
  ai: { enumerate: () => [1, 2, 3, 4, 5].map((n) => ({ move: 'pick', args: [n] })) },
}
"""

# Player 1 gets the Ox by a label and the Old Ox by a private line. The last player is dealt a Yak.
CARDS = """import { actionsFor, defineGame, highestScore, perPlayer, who } from '../engine'
const action = actionsFor()
const take = action({
  label: 'Take the Ox (1), not the Oxen',
  when: ({ G }) => G.steps === 0,
  play({ G, player, say }) { G.steps++; say(`${who(player)} left the Yak.`) },
})
const draw = action({
  label: 'Draw',
  when: ({ G }) => G.steps === 1,
  play({ G, player, say }) {
    G.steps++
    say(`${who(player)} drew.`, { [player]: 'You drew Old Ox (1).' })
    say('A Yak turned up.')
  },
})
export const game = defineGame({
  minPlayers: 2,
  maxPlayers: 3,
  setup: (players) => ({
    steps: 0,
    market: [{ name: 'Ox (1)' }, { name: 'Yak' }],
    hands: perPlayer(players, (player) => (player === players.at(-1) ? [{ name: 'Yak' }] : [])),
  }),
  view: (G) => G,
  flow: {
    moves: { take, draw },
    endIf: ({ G, ctx }) => G.steps === 2 && highestScore(perPlayer(ctx.playOrder, Number)),
  },
})
"""


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return game_folder(tmp_path_factory.mktemp("starter"))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return game_folder(tmp_path_factory.mktemp("planted"), {"src/rules/index.ts": PLANTED})


def test_actions_are_those_registered_not_those_written(tmp_path):
    flow = game_folder(tmp_path) / "src/rules/flow.ts"
    flow.write_text(
        flow.read_text().replace("moves: { take, draw, sell }", "moves: { take, sell }")
    )
    expected = {"actions": ["take", "sell"], "min_players": 2, "max_players": 6}
    assert run_runner(tmp_path, "actions") == expected


def test_the_result_is_the_same_on_any_number_of_jobs_and_replays(starter):
    arguments = ("simulate", "--games", 30, "--seed", "x", "--players", 6)
    result = run_runner(starter, *arguments, "--jobs", 1)
    assert run_runner(starter, *arguments, "--jobs", 2) == result
    games = result["games"]
    assert {(game["outcome"], game["moves"], game["turns"]) for game in games} == {
        ("finished", 60, 60)
    }
    assert len({tuple(game["winners"]) for game in games}) > 3

    replay = run_runner(starter, "replay", "--seed", games[17]["seed"], "--players", 6)
    assert games[17].items() <= replay.items()
    assert [step["seat"] for step in replay["steps"]] == list(range(6)) * 10
    assert replay["steps"][0]["log"][0].startswith("Player 1 ")
    scores = list(replay["state"]["scores"].values())
    assert replay["winners"] == [seat for seat in range(6) if scores[seat] == max(scores)]


def test_a_sound_game_has_no_fault_and_its_printing_is_discarded(planted):
    done = node(planted, *RUNNER_LINE, "simulate", "--games", 2)
    assert done.stderr.splitlines()[-2:] == ["progress 1/2", "progress 2/2"]
    assert done.stdout.startswith('{"actions":["step","bid","reply"]')
    assert done.stdout.count('"outcome":"finished","winners":[0,1],"draw":false,"moves":10') == 2


@pytest.mark.parametrize(
    ("plant", "kind", "words", "moves"),
    [
        ("throws", "throws", "no such card", 3),
        ("set", "throws", "G.purse is a Set", 3),
        ("unseeded", "throws", "Math.random", 3),
        ("stuck", "stuck", "Nobody has a legal move", 3),
        ("endless", "never_ends", "after 50 moves", 50),
        ("illegal", "illegal_move", '"step" was offered', 3),
        ("event", "illegal_move", "disallowed in `onEnd`", 1),
        ("nan", "nan", "G.purse.coins.0 is NaN", 3),
    ],
)
def test_a_fault_is_found_with_its_seed(planted, plant, kind, words, moves):
    result = run_runner(planted, "simulate", "--games", 1, "--seed", plant, "--max-moves", 50)
    [game] = result["games"]
    assert (game["seed"], game["outcome"], game["moves"]) == (f"{plant}-0", kind, moves)
    assert words in game["fault"]["message"]


@pytest.mark.parametrize("plant", ["loop", "exits"])
def test_a_move_that_never_returns_ends_the_run(planted, plant):
    result = run_runner(planted, "simulate", "--games", 40, "--seed", plant, "--move-seconds", 1)
    [game] = result["games"]
    assert result["stopped_early"]
    assert (game["outcome"], game["fault"]["frozen"]) == ("never_ends", True)


def test_an_early_stop_does_not_depend_on_the_jobs_and_the_fault_replays(planted):
    arguments = ("simulate", "--games", 200, "--seed", "sometimes", "--max-faults", 5)
    result = run_runner(planted, *arguments, "--jobs", 1)
    assert run_runner(planted, *arguments, "--jobs", 2) == result
    faulty = [game for game in result["games"] if game["fault"]]
    assert len(faulty) == 5 < len(result["games"])

    replay = run_runner(planted, "replay", "--seed", faulty[-1]["seed"])
    assert replay["fault"] == faulty[-1]["fault"]
    assert (replay["fault"]["where"], len(replay["steps"])) == ("src/rules/index.ts:15", 3)


def test_cards_are_told_by_label_log_and_place_at_both_tables(tmp_path):
    rows = json.dumps([{"name": name} for name in ("Ox (1)", "Old Ox (1)", "Yak", "Oxe")])
    folder = game_folder(tmp_path, {"src/rules/index.ts": CARDS, "src/rules/cards.json": rows})
    result = run_runner(folder, "simulate", "--games", 1, "--both-tables")
    assert [(game["players"], game["scores"], game["cards"]) for game in result["games"]] == [
        (2, [0, 1], {"Ox (1)": [0], "Old Ox (1)": [0], "Yak": [1]}),
        (3, [0, 1, 2], {"Ox (1)": [0], "Old Ox (1)": [0], "Yak": [2]}),
    ]
    assert result["labels"]["draw"] == "Draw"


def test_rules_that_only_load_as_a_module_are_played_with_the_trials_cells(tmp_path):
    rules = "import rows from './cards.json'\nconst top = await Promise.resolve(rows[0].top)\n"
    rules += SKILL.replace("[1, 2, 3, 4, 5]", "[top]").replace("(n) }", "(n > 5 ? NaN : n) }")
    rows = json.dumps([{"name": "Ox", "top": 9}])
    folder = game_folder(tmp_path, {"src/rules/index.ts": rules, "src/rules/cards.json": rows})
    trial = json.dumps([{"card": "Ox", "column": "top", "value": 1}])
    runs = (run_runner(folder, "simulate", "--games", 1, "--try", cells) for cells in ("[]", trial))
    assert [run["games"][0]["outcome"] for run in runs] == ["nan", "finished"]


def test_the_thinking_bot_changes_seats_and_beats_chance(tmp_path):
    folder = game_folder(tmp_path, {"src/rules/index.ts": SKILL})
    games = run_runner(folder, "simulate", "--games", 40, "--thinking", "--jobs", 1)["games"]
    assert [game["thinking_seat"] for game in games] == [0, 1] * 20
    assert sum(game["winners"] == [game["thinking_seat"]] for game in games) >= 26
    assert sum(game["winners"] == [1 - game["thinking_seat"]] for game in games) <= 3
    assert any(game["draw"] for game in games)

    replay = run_runner(folder, "replay", "--seed", games[3]["seed"], "--thinking-seat", 1)
    assert games[3].items() <= replay.items()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["simulate", "--players", 4], "from 2 to 3"), (["simulate", "--games", "x"], "--games")],
)
def test_bad_arguments_are_explained(planted, arguments, words):
    error = run_runner(planted, *arguments, status=1)["error"]
    assert error["code"] == "bad_arguments"
    assert words in error["message"]


@pytest.mark.parametrize(
    ("path", "code"),
    [("src/rules/flow.ts", "rules_not_loaded"), ("src/ui/GameTable.vue", "build_failed")],
)
def test_broken_code_is_named_and_the_last_shared_file_is_kept(tmp_path, path, code):
    folder = game_folder(tmp_path, {path: "<script>const = ", "game.html": "earlier"})
    error = run_runner(folder, "share", "game.html", status=1)["error"]
    assert error["code"] == code
    assert path in error["message"]
    assert (folder / "game.html").read_text() == "earlier"
