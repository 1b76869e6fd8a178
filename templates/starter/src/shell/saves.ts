import type { Move, Rules } from '../engine/game'
import { same } from '../engine/values'
import { savesOfFirstShell } from './migrations'
import { newSeat, type Seat } from './seats'
import { Sitting } from './sitting'
import { keep, recall } from './storage'

const VERSIONS_KEPT = 10

interface Save {
  seats: Seat[]
  seed: string
  moves: Move[]
  fingerprint: string
  rulesVersion: string
}

export type Found =
  | { kind: 'none' | 'unfit'; seats?: Seat[] }
  | { kind: 'fits'; seats: Seat[]; sitting: Sitting }
  /** The rules have changed, but they allow every move that was made. */
  | { kind: 'changed'; seats: Seat[]; sitting: Sitting; samePosition: boolean }

/**
 * Keeps the game in progress across reloads. Reading never changes anything, and each version of
 * the rules has a save of its own, so that an edit or another shared file cannot destroy a game.
 */
export class Saves {
  private lastSeen: string | undefined

  constructor(
    private readonly name: string,
    private readonly rules: Rules,
    private readonly rulesVersion: string,
  ) {}

  /** Whether another tab has saved since this one last read or wrote. */
  get behind(): boolean {
    const own = this.ownText()
    return own !== undefined && own !== this.lastSeen
  }

  /** Returns whether the browser kept it. */
  write({ seats, seed, match: { moves, fingerprint } }: Sitting): boolean {
    const { rulesVersion } = this
    const save: Save = { seats, seed, moves, fingerprint, rulesVersion }
    const others = (this.all() ?? []).filter((other) => other.rulesVersion !== rulesVersion)
    const saves = [save, ...others].slice(0, VERSIONS_KEPT)
    const kept = keep(`saved games: ${this.name}`, JSON.stringify(saves))
    this.lastSeen = this.ownText()
    return kept
  }

  read(): Found {
    this.lastSeen = this.ownText()
    const saves = this.all()
    if (!saves) return { kind: 'unfit' }
    if (!saves.length) return { kind: 'none' }
    const save = this.own() ?? saves[0]
    let seats: Seat[] | undefined
    try {
      seats = this.seatsOf(save)
      return this.replay(save, seats)
    } catch {
      return { kind: 'unfit', seats }
    }
  }

  private replay(save: Save, seats: Seat[]): Found {
    const changed = save.rulesVersion !== this.rulesVersion
    const before = positionIn(save.fingerprint)
    if (changed && before.over) return { kind: 'none', seats }
    const sitting = new Sitting(this.rules, seats, save.seed, save.moves)
    const samePosition = same(before, positionIn(sitting.match.fingerprint))
    if (changed) return { kind: 'changed', seats, sitting, samePosition }
    return samePosition ? { kind: 'fits', seats, sitting } : { kind: 'unfit', seats }
  }

  private seatsOf({ seats }: Save): Seat[] {
    const { minPlayers, maxPlayers } = this.rules
    if (seats.length < minPlayers || seats.length > maxPlayers) throw new Error('Other seats')
    return seats.map((seat, index) => ({
      ...newSeat(index, !!seat.bot, String(seat.name)),
      thinks: !!seat.thinks,
    }))
  }

  /** The newest comes first. `null` if they cannot be read. */
  private all(): Save[] | null {
    const text = recall(`saved games: ${this.name}`)
    try {
      if (text === null) return savesOfFirstShell(this.name, this.rulesVersion) as Save[]
      return [JSON.parse(text)].flat().filter(Boolean)
    } catch {
      return null
    }
  }

  private own(): Save | undefined {
    return this.all()?.find((save) => save.rulesVersion === this.rulesVersion)
  }

  private ownText(): string | undefined {
    return JSON.stringify(this.own())
  }
}

/** Leaves out how the result is described, which differs between versions of the engine. */
function positionIn(fingerprint: string) {
  const [G, { gameover, ...ctx }] = JSON.parse(fingerprint)
  return { G, ctx, over: gameover !== undefined, winners: gameover?.winners }
}
