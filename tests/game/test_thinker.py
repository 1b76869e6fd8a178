"""The thinking bot imagines the real rules, learns nothing that is hidden, and plays to win."""

import json

import pytest

from support.card_game import NAMES, card_game
from support.node import STARTER, game_folder, node, write_files
from support.recipes import RECIPES, files_of

pytestmark = pytest.mark.slow

PROBE = """import { Guesser } from './src/engine/guess'
import { Imagination } from './src/engine/imagination'
import { Luck } from './src/engine/luck'
import { Match } from './src/engine/match'
import { Thinker, thoughtfulMove } from './src/engine/thinker'
import { copy, same } from './src/engine/values'

// Each changes all that `me` cannot see.
function swapCards(G, rival) {
  const held = G.hands[rival].length
  const unseen = [...G.hands[rival], ...G.deck].reverse()
  G.hands[rival] = unseen.splice(0, held)
  G.deck = unseen
}
const DISGUISES = {
  starter: swapCards,
  cards: swapCards,
  'recipe-workers': swapCards,
  'recipe-hidden'(G, rival) { G.secrets[rival] = (G.secrets[rival] % 10) + 1 },
  'recipe-simultaneous'(G, rival) {
    G.hands[rival] = G.hands[rival].map((card) => 6 - card)
    if (rival in G.bids) G.bids[rival] = (G.bids[rival] % 5) + 1
    G.prizes.push(...G.prizes.splice(1).reverse())
  },
}

function probe(game, disguise, thinks) {
  const found = { compared: 0, misplayed: 0, guesses: 0, leaks: 0, noticed: 0, twice: 0, lead: 0 }
  const imagination = new Imagination(game)
  const guesser = new Guesser(game, imagination)
  const thinker = new Thinker(game)
  const luck = new Luck(0.3)
  for (let index = 0; index < (thinks ? 8 : 2); index++) {
    const match = new Match(game, 2, `game-${index}`)
    const clever = String(index % 2)
    while (!match.outcome) {
      const moves = luck.pick(match.players.map((p) => match.legalMoves(p)).filter((m) => m.length))
      const me = moves[0].player
      const before = match.position
      if (disguise) {
        const G = copy(before.G)
        disguise(G, String(1 - Number(me)))
        const seed = luck.next()
        const guess = guesser.guess(before, me, new Luck(seed))
        found.guesses += 1
        found.leaks += !same(guess, guesser.guess({ ...before, G }, me, new Luck(seed)))
        found.noticed += !same(game.view(guess, me), match.view(me))
        const names = JSON.stringify(guess).match(/"name":"[^"]+"/g) ?? []
        found.twice += names.length - new Set(names).size
      }
      let move = luck.pick(moves)
      if (thinks && me === clever) {
        move = moves[[...thinker.think(before, me, 24, luck.next())].at(-1)]
      }
      imagination.begin(before, luck)
      imagination.play(me, { move: move.name, args: [move.choice] })
      match.play(move)
      if (same(before.plugins.random.data, match.position.plugins.random.data)) {
        const { G, ctx } = imagination.position
        found.compared += 1
        found.misplayed += !same([G, ctx], [match.position.G, match.ctx])
      }
    }
    if (thinks) found.lead += match.outcome.scores[clever] - match.outcome.scores[1 - clever]
  }
  return found
}

const report = {}
for (const name of process.argv.slice(2)) {
  const { game } = await import(name === 'starter' ? './src/rules' : `./${name}/src/rules`)
  report[name] = probe(game, DISGUISES[name], name === 'cards')
}

// The browser gives its bot a limited time, so only what must always hold is asked of it.
const match = new Match((await import('./recipe-turns/src/rules')).game, 2, 'line')
for (const [player, row, column] of [['0', 0, 0], ['1', 4, 0], ['0', 0, 1], ['1', 4, 4]]) {
  match.play({ player, name: 'claim', choice: { row, column } })
}
const position = match.fingerprint
const move = thoughtfulMove(match, '0')
const isUntouched = match.fingerprint === position
console.log(JSON.stringify({ games: report, browser: [match.allows(move), isUntouched] }))
"""
WITH_SECRETS = ["starter", "cards", "recipe-hidden", "recipe-simultaneous", "recipe-workers"]


def test_the_bot_keeps_the_rules_sees_no_secret_and_beats_chance(tmp_path, monkeypatch):
    monkeypatch.setenv("NODE_ENV", "production")
    folder = game_folder(tmp_path, {"probe.ts": PROBE})
    index = {"src/rules/index.ts": (STARTER / "src/rules/index.ts").read_text()}
    engine = {"src/engine/index.ts": "export * from '../../../src/engine'"}
    engine["src/engine/places.ts"] = "export * from '../../../src/engine/places'"
    games = {recipe: index | files_of(recipe) for recipe in RECIPES}
    games["cards"] = card_game(8, **{name: 1 + len(name) % 6 for name in NAMES})
    for name, files in games.items():
        write_files(folder / name, engine | files)

    done = node(folder, "--import", "tsx", "probe.ts", "starter", *games)

    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    for name, found in report["games"].items():
        assert found["compared"] >= 5, name
        assert (found["guesses"] > 10) == (name in WITH_SECRETS), name
        assert [found[key] for key in ("misplayed", "leaks", "noticed")] == [0, 0, 0], name
    cards = report["games"]["cards"]
    assert cards["twice"] <= cards["guesses"] / 10
    assert cards["lead"] >= 8 * 3  # points, over eight games against a random bot
    assert report["browser"] == [True, True]
