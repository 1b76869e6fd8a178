import type { Move } from '../engine/game'
import type { Sitting } from './sitting'

/** The game so far with a player's remark, as `didp replay` reads it. */
export interface Report {
  format: 1
  game: string
  rulesVersion: string
  seats: { name: string; bot: boolean }[]
  seed: string
  moves: (Move & { turn: number })[]
  /** The turn in which the report was made. */
  turn: number
  remark: string
  /** What the game said, if it crashed. */
  error?: string
}

type About = Pick<Report, 'game' | 'rulesVersion' | 'remark' | 'error'>

/** Hands the report to the browser as a download, and returns the file's name. */
export function saveReport({ seats, seed, moves, match }: Sitting, about: About): string {
  const report: Report = {
    format: 1,
    ...about,
    seats: seats.map(({ name, bot }) => ({ name, bot })),
    seed,
    turn: match.ctx.turn,
    moves,
  }
  const words = about.game.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['game']
  const link = document.createElement('a')
  link.download = `${words.join('-')}-turn-${report.turn}.json`
  link.href = URL.createObjectURL(new Blob([JSON.stringify(report)], { type: 'application/json' }))
  link.click()
  return link.download
}
