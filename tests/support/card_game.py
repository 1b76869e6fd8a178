"""A game of 40 cards from a sheet: buy from a market into a hidden hand, then lay for points."""

import json

NAMES = [
    f"{kind}{trade}"
    for kind in ("", "Old ", "Young ", "Royal ")
    for trade in (
        *("Smuggler", "Baker", "Cooper", "Pilot", "Net Mender"),
        *("Fishwife", "Chandler", "Clerk", "Porter", "Héron"),
    )
]

RULES = """import { actionsFor, defineGame, highestScore, perPlayer, who } from '../engine'
import rows from './cards.json'

const action = actionsFor<any>()
const deck = rows.flatMap((row) => Array.from({ length: row.count }, () => row))

const work = action({
  label: 'Work for two coins',
  play({ G, player }) { G.coins[player] += 2 },
})
const buy = action({
  choices: ({ G, player }) =>
    G.market.flatMap((card, stall) => (card.cost <= G.coins[player] ? [stall] : [])),
  label: (stall, { G }) => `Buy ${G.market[stall].name}`,
  play({ G, player, say }, stall) {
    const [card] = G.market.splice(stall, 1, ...G.deck.splice(-1))
    G.coins[player] -= card.cost
    G.hands[player].push(card)
    say(`${who(player)} bought ${card.name}, and ${G.market[stall]?.name} turned up.`)
  },
})
const layACard = action({
  choices: ({ G, player }) => G.hands[player].map((_, place) => place),
  label: (place, { G, player }) => `Lay ${G.hands[player][place].name}`,
  play({ G, player }, place) {
    const [card] = G.hands[player].splice(place, 1)
    G.laid.push(card)
    G.scores[player] += card.points
  },
})

export const game = defineGame({
  minPlayers: 2,
  maxPlayers: 4,
  howToPlay: ['Buy cards, and lay them for points.'],
  setup(players, random) {
    const pile = random.Shuffle(deck)
    const each = (make) => perPlayer(players, make)
    return {
      market: pile.splice(0, 4), hands: each(() => pile.splice(0, 1)), deck: pile, laid: [],
      coins: each(() => 4), scores: each(() => 0), turns: 0,
    }
  },
  view: (G, player) => ({
    market: G.market, laid: G.laid, coins: G.coins, scores: G.scores, deck: G.deck.length,
    hand: player === null ? [] : G.hands[player],
  }),
  flow: {
    moves: { work, buy, layACard },
    turn: { maxMoves: 1, onEnd({ G }) { G.turns += 1 } },
    endIf: ({ G, ctx }) =>
      G.turns >= ROUNDS * ctx.numPlayers ? highestScore(G.scores) : undefined,
  },
})
"""


def card_game(rounds: int = 25, **points: int) -> dict[str, str]:
    """Its files. Every card costs 2 and is worth 3, unless `points` names it."""
    rows = [{"name": n, "count": 1, "cost": 2, "points": points.get(n, 3)} for n in NAMES]
    return {
        "src/rules/index.ts": RULES.replace("ROUNDS", str(rounds)),
        "src/rules/cards.json": json.dumps(rows),
    }
