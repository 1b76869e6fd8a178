import type { Move } from '../engine/game'
import type { GameRecord } from './record'
import type { Sitting } from './sitting'

/** The kinds of `didp note`, and how a player is asked for them. */
export const KINDS = { fix: 'Something to fix', works: 'Something I liked', idea: 'An idea' }

export interface Remark {
  remark: string
  /** `unsorted` if the player did not say. */
  kind: keyof typeof KINDS | 'unsorted'
}

/** The game so far with a player's remark, as `didp replay` reads it. */
export interface Report extends Remark {
  format: 1
  game: string
  rulesVersion: string
  seats: { name: string; bot: boolean }[]
  seed: string
  /** The last one is `failed` if the rules threw while it was made. */
  moves: (Move & { turn: number; failed?: true })[]
  /** The turn in which the report was made. */
  turn: number
  /** What the game said, if it crashed. */
  error?: string
  /** Who wrote the remark, in a hosted game. */
  by?: string
  record?: GameRecord
}

type About = Omit<Report, 'format' | 'seats' | 'seed' | 'moves' | 'turn'>

export function reportOf(sitting: Sitting, about: About): Report {
  const { seats, seed, moves, failedMove, match } = sitting
  return {
    format: 1,
    ...about,
    seats: seats.map(({ name, bot }) => ({ name, bot })),
    seed,
    turn: match.ctx.turn,
    moves: failedMove ? [...moves, { ...failedMove, failed: true }] : moves,
  }
}

/** Hands the report to the browser as a download, and says what to do with it. */
export function download(report: Report): string {
  const words = report.game.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['game']
  const link = document.createElement('a')
  link.download = `${words.join('-')}-turn-${report.turn}.json`
  link.href = URL.createObjectURL(new Blob([JSON.stringify(report)], { type: 'application/json' }))
  link.click()
  return `Look for ${link.download} in your downloads, and send it to the game's designer.`
}
