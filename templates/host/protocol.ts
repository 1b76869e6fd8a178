// What the host and a device say to each other.
import type { Remark } from '../../../src/shell/report'
import type { Seat } from '../../../src/shell/seats'
import type { Sight } from '../../../src/shell/sight'

export const MOST_NAME_CHARACTERS = 20

/** A move, with the moment that it was meant for. Sent twice, it is still made once. */
export interface MoveMessage {
  game: string
  /** Under other rules, the same `action` may be another move. */
  rulesVersion: string
  turn: number
  /** How many moves this seat had made before. */
  made: number
  action: number
  choice?: unknown
}

export interface SeatMessages {
  move: MoveMessage
  name: { name: string }
  words: { game: string; words: string }
  /** Sent twice with one `id`, it is written once. */
  report: Remark & { id: string; game: string; error?: string }
  again: { game: string }
}

export interface DesignerMessages {
  kind: { seat: string; bot: boolean; thinks: boolean }
  relink: { seat: string }
  restart: { game: string }
}

/** Every message is answered, after the state that follows from it has been sent. */
export interface Answer {
  refused?: string
}

interface State {
  /** Changes when the host has another page. */
  build: string
  game: string
  seats: Seat[]
  /** The people who have no device connected. */
  away: string[]
  moves: number
  /** Whether the last move that was tried broke the game. Its error may name a secret. */
  snag: boolean
}

export interface SeatState extends State {
  seat: string
  sight: Sight
  rulesVersion: string
  /** What the designer has changed, until this seat's next move. */
  announcement: string
  made: number
  words: string
  /** The people who have asked for another game. */
  again: string[]
}

export interface DesignerState extends State {
  links: string[]
  /** Who can reach the game, in words. */
  reach: string
  over: boolean
}
