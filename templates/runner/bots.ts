import { createHash } from 'node:crypto'
import type { Engine, Move, State } from './engine'

const PLAYOUT_DEPTH = 200

/** The bots' own luck, apart from the game's: a xorshift generator. */
export class Luck {
  private bits: number

  constructor(seed: string) {
    this.bits = createHash('sha256').update(seed).digest().readInt32LE() || 1
  }

  next(): number {
    this.bits ^= this.bits << 13
    this.bits ^= this.bits >>> 17
    this.bits ^= this.bits << 5
    return (this.bits >>> 0) / 2 ** 32
  }

  pick<T>(items: T[]): T {
    return items[Math.floor(this.next() * items.length)]
  }
}

class Node {
  visits = 0
  reward = 0
  private readonly children = new Map<string, Node>()

  after(move: Move): Node {
    const key = JSON.stringify(move)
    if (!this.children.has(key)) this.children.set(key, new Node())
    return this.children.get(key)!
  }

  /** UCB1: an untried move first, then the best mix of promise and doubt. */
  choose(moves: Move[], luck: Luck): Move {
    const untried = moves.filter((move) => !this.after(move).visits)
    if (untried.length) return luck.pick(untried)
    return best(moves, luck, (move) => {
      const { visits, reward } = this.after(move)
      return reward / visits + Math.sqrt(Math.log(this.visits) / visits)
    })
  }
}

function best(moves: Move[], luck: Luck, score: (move: Move) => number): Move {
  const scores = moves.map(score)
  const top = scores.reduce((a, b) => Math.max(a, b))
  return luck.pick(moves.filter((_, index) => scores[index] === top))
}

/**
 * Monte Carlo tree search. boardgame.io's own bot foresees every roll and knows no shared
 * victory; this one plays each iteration from the root with fresh dice. Yields after each move.
 */
export function* think(
  engine: Engine,
  from: State,
  moves: Move[],
  luck: Luck,
  iterations: number,
): Generator<void, Move> {
  if (moves.length === 1) return moves[0]
  const root = new Node()
  for (let iteration = 0; iteration < iterations; iteration++) {
    let state = engine.imagine(from, luck.next())
    let node = root
    const path: [Node, number][] = []
    for (let depth = 0; depth < PLAYOUT_DEPTH && !engine.result(state); depth++) {
      const offered = depth ? luck.pick(engine.options(state)) : moves
      if (!offered) break
      const inTree = node === root || node.visits > 0
      const move = inTree ? node.choose(offered, luck) : luck.pick(offered)
      if (inTree) path.push([(node = node.after(move)), move.seat])
      try {
        state = engine.apply(state, move)
      } catch {
        break // Only faults in moves that were really played can be replayed, so only they count.
      }
      yield
    }
    const result = engine.result(state)
    root.visits += 1
    for (const [visited, seat] of path) {
      visited.visits += 1
      if (!result || result.draw) visited.reward += 1 / from.ctx.numPlayers
      else if (result.winners.includes(seat)) visited.reward += 1 / result.winners.length
    }
  }
  return best(moves, luck, (move) => root.after(move).visits + root.after(move).reward)
}
