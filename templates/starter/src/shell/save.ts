// One saved game: how it is written down, and how it is opened on the present rules.
import type { Move, Rules } from '../engine/game'
import { same } from '../engine/values'
import { newSeat, type Seat } from './seats'
import { Sitting, type Diary } from './sitting'

export const UNKNOWN_VERSION = 'unknown'

export interface Save {
  seats: Seat[]
  seed: string
  moves: Move[]
  fingerprint: string
  rulesVersion: string
  savedAt?: number
  diary?: Diary
}

export type Found =
  | { kind: 'none' | 'unfit'; seats?: Seat[] }
  | { kind: 'fits'; seats: Seat[]; sitting: Sitting }
  /** The rules have changed, but they allow every move that was made. */
  | { kind: 'changed'; seats: Seat[]; sitting: Sitting; samePosition: boolean }

export function saveOf({ seats, seed, match, diary }: Sitting, rulesVersion: string): Save {
  const { moves, fingerprint } = match
  return { seats, seed, moves: [...moves], fingerprint, rulesVersion, savedAt: Date.now(), diary }
}

export function isSave(value: any): value is Save {
  try {
    positionIn(value.fingerprint)
    return Array.isArray(value.moves) && value.seats.every((seat: Seat) => 'name' in seat)
  } catch {
    return false
  }
}

export const isOver = (save: Save) => positionIn(save.fingerprint).over

/** A game that was finished under other rules opens as `none`. */
export function openSave(save: Save, rules: Rules, rulesVersion: string): Found {
  const { length } = save.seats
  if (length < rules.minPlayers || length > rules.maxPlayers) return { kind: 'unfit' }
  const seats = save.seats.map((seat, index) => ({
    ...newSeat(index, !!seat.bot, String(seat.name)),
    thinks: !!seat.thinks,
  }))
  const mayBeTheseRules = [rulesVersion, UNKNOWN_VERSION].includes(save.rulesVersion)
  if (!mayBeTheseRules && isOver(save)) return { kind: 'none', seats }
  let sitting: Sitting
  try {
    sitting = new Sitting(rules, seats, save.seed, save.moves, save.diary)
  } catch {
    return { kind: 'unfit', seats }
  }
  const samePosition = same(positionIn(save.fingerprint), positionIn(sitting.match.fingerprint))
  if (mayBeTheseRules && samePosition) return { kind: 'fits', seats, sitting }
  if (save.rulesVersion === rulesVersion) return { kind: 'unfit', seats }
  return { kind: 'changed', seats, sitting, samePosition }
}

/** Leaves out how the result is described, which differs between versions of the engine. */
function positionIn(fingerprint: string) {
  const [G, { gameover, ...ctx }] = JSON.parse(fingerprint)
  return { G, ctx, over: gameover !== undefined, winners: gameover?.winners }
}
