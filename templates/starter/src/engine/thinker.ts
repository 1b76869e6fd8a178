// A bot that looks ahead. It guesses what is hidden, tries each of its moves, and plays the rest of
// the game at random. It drops the worse half of its moves and does so again, until one is left.
import type { Game, PlayerID } from 'boardgame.io'
import type { Move } from './game'
import { Guesser } from './guess'
import { Imagination, type Option, type Position } from './imagination'
import { Luck } from './luck'
import type { Match } from './match'

const PLAYOUT_MOVES = 300
const BROWSER_PLAYOUTS = 400
const BROWSER_MS = 500

export class Thinker {
  private readonly imagination: Imagination
  private readonly guesser: Guesser

  /** One thinker serves one number of players. */
  constructor(rules: Game) {
    this.imagination = new Imagination(rules)
    this.guesser = new Guesser(rules, this.imagination)
  }

  /**
   * Imagines about `playouts` games. After each it yields the place of the best move so far among
   * the player's legal moves. The same `seed`, from 0 to 1, gives the same thoughts.
   */
  *think(position: Position, player: PlayerID, playouts: number, seed: number): Generator<number> {
    const luck = new Luck(seed)
    const options = this.imagination.options(position, player)
    const all = options.map((option, index) => ({ option, index, total: 0 }))
    let left = luck.shuffled(all).slice(0, playouts)
    const perRound = playouts / Math.ceil(Math.log2(left.length))
    yield left[0].index
    while (left.length > 1) {
      for (let spent = 0; spent < perRound; spent += left.length) {
        // Each move meets the same guess and the same dice, so that luck favours none of them.
        const guessed = { ...position, G: this.guesser.guess(position, player, luck) }
        const dice = luck.next()
        for (const each of left) {
          each.total += this.playOut(guessed, player, each.option, new Luck(dice))
          yield left[0].index
        }
        left.sort((a, b) => b.total - a.total)
      }
      left = left.slice(0, Math.ceil(left.length / 2))
    }
    yield left[0].index
  }

  private playOut(from: Position, player: PlayerID, option: Option, luck: Luck): number {
    const { imagination } = this
    let moves = 0
    try {
      imagination.begin(from, luck)
      imagination.play(player, option)
      while (moves < PLAYOUT_MOVES && imagination.playAtRandom(luck)) moves += 1
    } catch {
      // A guess may be a position that the rules never reach. Only faults in real play count.
    }
    const { gameover, numPlayers } = imagination.position.ctx
    // Of two wins the sooner is the surer.
    return gameover ? worth(gameover, player, numPlayers) * 0.999 ** moves : undecided(numPlayers)
  }
}

/** What a draw or an unfinished game is worth. Even alone, that is less than a win. */
const undecided = (numPlayers: number) => 1 / Math.max(2, numPlayers)

/** The player's share of the win, and their lead, which tells more in few games. */
function worth(outcome: any, player: PlayerID, numPlayers: number): number {
  const winners: PlayerID[] = (outcome.winners ?? [outcome.winner]).map(String)
  if (outcome.draw) return undecided(numPlayers)
  if (numPlayers > 1 && winners.length === numPlayers) return 1 // they have won together
  const share = winners.includes(player) ? 1 / winners.length : 0
  const scores: Record<PlayerID, number> = outcome.scores ?? {}
  const rivals = Object.keys(scores).filter((other) => other !== player)
  const isHighestBest = scores[winners[0]] === Math.max(...Object.values(scores))
  if (!rivals.length || !isHighestBest) return share
  const best = Math.max(...rivals.map((rival) => scores[rival]))
  const lead = (scores[player] - best) / (Math.abs(scores[player]) + Math.abs(best)) || 0
  return share + 4 * lead
}

const thinkers = new WeakMap<Match, Thinker>()

/** The move of a thinking bot in the browser. `player` must have a legal move. */
export function thoughtfulMove(match: Match, player: PlayerID): Move {
  if (!thinkers.has(match)) thinkers.set(match, new Thinker(match.rules as Game))
  const until = performance.now() + BROWSER_MS
  let best = 0
  for (best of thinkers.get(match)!.think(match.position, player, BROWSER_PLAYOUTS, Math.random())) {
    if (performance.now() > until) break
  }
  const { name, choice } = match.legalMoves(player)[best]
  return { player, name, choice }
}
