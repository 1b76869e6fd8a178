import type { Move, Rules } from '../engine/game'
import { Match } from '../engine/match'
import { newSeat, type Seat } from './seats'

export interface Sitting {
  match: Match
  seats: Seat[]
}

interface Save {
  seats: Seat[]
  seed: string
  moves: Move[]
  fingerprint: string
}

/** Keeps the game in progress across reloads. Where storage is refused, play goes on unsaved. */
export class Saves {
  private readonly key: string

  constructor(
    name: string,
    private readonly rules: Rules,
  ) {
    this.key = `saved game: ${name}`
  }

  write({ match: { seed, moves, fingerprint }, seats }: Sitting): void {
    const save: Save = { seats, seed, moves, fingerprint }
    withStorage((storage) => storage.setItem(this.key, JSON.stringify(save)))
  }

  clear(): void {
    withStorage((storage) => storage.removeItem(this.key))
  }

  read(): Sitting | 'none' | 'outdated' {
    const text = withStorage((storage) => storage.getItem(this.key))
    if (!text) return 'none'
    try {
      return this.replay(JSON.parse(text))
    } catch {
      this.clear()
      return 'outdated'
    }
  }

  // Playing the moves again proves that today's rules lead to the saved position.
  private replay(save: Save): Sitting {
    const seats = save.seats.map((seat, index) => newSeat(index, !!seat.bot, String(seat.name)))
    const { minPlayers, maxPlayers } = this.rules
    if (seats.length < minPlayers || seats.length > maxPlayers) throw new Error('Other seats')
    const match = new Match(this.rules, seats.length, save.seed)
    for (const move of save.moves) {
      if (!match.allows(move)) throw new Error('Other moves')
      match.play(move)
    }
    if (match.fingerprint !== save.fingerprint) throw new Error('Another position')
    return { match, seats }
  }
}

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage)
  } catch {
    return undefined
  }
}
