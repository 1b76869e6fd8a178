// What the thinking bot takes the position to be. A part of `G` is hidden from a player if it can
// be changed without changing their view or their moves. Every such part is replaced with what lay
// in that place in a sample game, so the truth about it never reaches the bot. Piles keep their size.
import type { Ctx, Game, PlayerID } from 'boardgame.io'
import type { Imagination, Position } from './imagination'
import { Luck } from './luck'
import { copy, isObject, same } from './values'

const SAMPLE_GAMES = 24
const SAMPLE_MOVES = 400
/** A value is taken to be in sight once this many others in its place were all noticed. */
const TRIES = 12

type Path = string[]

export class Guesser {
  private samples?: Position[][]

  constructor(
    private readonly rules: Game,
    private readonly imagination: Imagination,
  ) {}

  /** A `G` that `player` could not tell from the true one. */
  guess({ G: truth, ctx }: Position, player: PlayerID, luck: Luck): unknown {
    const { rules, imagination } = this
    // Two copies of a card may be one object, of which the view shows only one.
    const G = copy(truth)
    const viewOf = (G: unknown) => rules.playerView?.({ G, ctx, playerID: player }) ?? G
    const view = viewOf(G)
    if (view === G) return G
    const options = imagination.options({ G, ctx }, player)
    const looksTheSame = (G: unknown) =>
      same(viewOf(G), view) && same(imagination.options({ G, ctx }, player), options)

    this.samples ??= this.playSamples(ctx.numPlayers)
    const others = luck.shuffled(this.samples).map((game) => nearest(game, ctx).G)
    const guess = new Guess(G, others, view, looksTheSame, luck)
    guess.replace(G, others, [])
    return guess.G
  }

  private playSamples(numPlayers: number): Position[][] {
    const luck = new Luck(0.1)
    return Array.from({ length: SAMPLE_GAMES }, (_, index) => {
      const game = [this.imagination.newGame(numPlayers, `sample-${index}`)]
      this.imagination.begin(game[0], luck)
      try {
        while (game.length < SAMPLE_MOVES && this.imagination.playAtRandom(luck)) {
          game.push(this.imagination.position)
        }
      } catch {
        // The game is a good sample up to its fault.
      }
      return game
    })
  }
}

class Guess {
  /** How many more of each piece there can be, so that no card turns up twice. */
  private readonly spare = new Map<string, number>()
  private readonly inSight = new Set<unknown>()

  constructor(
    public G: unknown,
    private readonly samples: unknown[],
    view: unknown,
    private readonly looksTheSame: (G: unknown) => boolean,
    private readonly luck: Luck,
  ) {
    for (const sample of samples) {
      for (const [key, count] of piecesIn(sample)) {
        if (count > (this.spare.get(key) ?? 0)) this.spare.set(key, count)
      }
    }
    for (const [key, count] of countPieces(view, new Map(), freshKey)) this.use(key, count)
    this.noteInSight(view)
  }

  /** `others` is what the sample games have at `path`. */
  replace(value: unknown, others: unknown[], path: Path): void {
    if (this.inSight.has(value)) return
    if (Array.isArray(value)) return this.replacePile(value, others, path)
    const isOneThing = path.length > 0 && !holdsPile(value)
    if (!isOneThing || !this.swap(this.spareFirst(others), path)) {
      this.replaceParts(value, others, path)
    }
  }

  private replacePile(pile: unknown[], others: unknown[], path: Path): void {
    let pieces = others.filter(Array.isArray).flat()
    if (pile.length && !pieces.length) pieces = this.piecesLike(pile[0])
    for (const [index, piece] of pile.entries()) {
      const place = [...path, String(index)]
      if (holdsPile(piece)) {
        this.replace(piece, partOf(others, String(index)), place)
      } else if (!this.inSight.has(piece)) {
        const candidates = this.spareFirst(pieces, this.luck.below(pieces.length))
        if (!this.swap(candidates, place)) this.replaceParts(piece, pieces, place)
      }
    }
  }

  /** For a pile that is empty in every sample game. */
  private piecesLike(piece: unknown): unknown[] {
    const shapeOf = (value: unknown) => (isObject(value) ? Object.keys(value).join() : typeof value)
    const all = this.samples.flatMap((sample) => [...piecesIn(sample).keys()])
    const pieces = [...new Set(all)].map((key) => JSON.parse(key))
    return pieces.filter((other) => shapeOf(other) === shapeOf(piece))
  }

  private replaceParts(value: unknown, others: unknown[], path: Path): void {
    if (!isObject(value)) return
    for (const key of Object.keys(value)) {
      this.replace(value[key], partOf(others, key), [...path, key])
    }
  }

  /** Puts the first of `candidates` that the player would not notice at `path`. */
  private swap(candidates: Iterable<unknown>, path: Path): boolean {
    const noticed = new Set<string>()
    for (const candidate of candidates) {
      const key = keyOf(candidate)
      if (noticed.has(key)) continue
      const G = withValue(this.G, path, candidate)
      if (this.goesUnnoticed(G)) {
        this.G = G
        this.use(key, 1)
        return true
      }
      if (noticed.add(key).size >= TRIES) break
    }
    return false
  }

  private goesUnnoticed(G: unknown): boolean {
    try {
      return this.looksTheSame(G)
    } catch {
      return false // The rules cannot make sense of this position.
    }
  }

  private *spareFirst(values: unknown[], from = 0) {
    const usedUp = []
    for (let step = 0; step < values.length; step++) {
      const value = values[(from + step) % values.length]
      if (this.spare.get(keyOf(value)) === 0) usedUp.push(value)
      else yield value
    }
    yield* usedUp
  }

  private use(key: string, count: number): void {
    const spare = this.spare.get(key)
    if (spare) this.spare.set(key, Math.max(0, spare - count))
  }

  private noteInSight(value: unknown): void {
    if (!isObject(value)) return
    this.inSight.add(value)
    for (const part of Object.values(value)) this.noteInSight(part)
  }
}

/** The moment of `game` that is most like `ctx`: the same players to move, then the closest turn. */
function nearest(game: Position[], ctx: Ctx): Position {
  let [best, least] = [game[0], Infinity]
  for (const position of game) {
    const other = position.ctx
    const isAlike =
      other.phase === ctx.phase &&
      other.currentPlayer === ctx.currentPlayer &&
      same(other.activePlayers, ctx.activePlayers)
    const moves = Math.abs((other.numMoves ?? 0) - (ctx.numMoves ?? 0))
    const distance = (isAlike ? 0 : 1e6) + Math.abs(other.turn - ctx.turn) * 100 + moves
    if (distance < least) [best, least] = [position, distance]
  }
  return best
}

function withValue(whole: any, path: Path, value: unknown, depth = 0): unknown {
  if (depth === path.length) return value
  const changed = Array.isArray(whole) ? [...whole] : { ...whole }
  changed[path[depth]] = withValue(whole[path[depth]], path, value, depth + 1)
  return changed
}

function partOf(values: unknown[], key: string): unknown[] {
  return values.filter((value) => isObject(value) && key in value).map((value: any) => value[key])
}

function holdsPile(value: unknown): boolean {
  return Array.isArray(value) || (isObject(value) && Object.values(value).some(holdsPile))
}

// The samples never change, so what is worked out about them is kept.
const keys = new WeakMap<object, string>()
const counts = new WeakMap<object, Map<string, number>>()
const freshKey = (value: unknown) => JSON.stringify(value ?? null)

function keyOf(value: unknown): string {
  if (!isObject(value)) return freshKey(value)
  if (!keys.has(value)) keys.set(value, freshKey(value))
  return keys.get(value)!
}

function piecesIn(G: any): Map<string, number> {
  if (!counts.has(G)) counts.set(G, countPieces(G, new Map(), keyOf))
  return counts.get(G)!
}

/** A piece is whatever lies in a list. */
function countPieces(value: unknown, found: Map<string, number>, key: typeof keyOf) {
  if (!isObject(value)) return found
  for (const part of Object.values(value)) {
    if (Array.isArray(value) && !holdsPile(part)) {
      found.set(key(part), (found.get(key(part)) ?? 0) + 1)
    } else countPieces(part, found, key)
  }
  return found
}
