import type { PlayerID } from 'boardgame.io'

/** What one player's score is made of: `{ Cards: 12, Regions: 6 }`. */
export type ScoreParts = Record<string, number>

/** Several winners share the victory. No winner and no draw means that everyone lost. */
export interface Outcome {
  winners: PlayerID[]
  draw?: boolean
  /** Shown under the result. */
  reason?: string
  /** The final scores and their parts, shown as a table. */
  scores?: Record<PlayerID, number>
  parts?: Record<PlayerID, ScoreParts>
}

/**
 * The highest score wins. Leaders share the victory; if everyone ties, it is a draw.
 * A score is a number, or its parts, which are added up.
 */
export function highestScore(final: Record<PlayerID, number | ScoreParts>): Outcome {
  const scores: Record<PlayerID, number> = {}
  const parts: Record<PlayerID, ScoreParts> = {}
  for (const [player, score] of Object.entries(final)) {
    if (typeof score === 'object') {
      parts[player] = { ...score }
      scores[player] = Object.values(score).reduce((sum, part) => sum + part, 0)
    } else {
      scores[player] = score
    }
  }
  const players = Object.keys(scores)
  const best = Math.max(...Object.values(scores))
  if (Number.isNaN(best)) throw new Error('A final score is not a number.')
  const winners = players.filter((player) => scores[player] === best)
  const draw = players.length > 1 && winners.length === players.length
  const outcome: Outcome = draw ? { winners: [], draw } : { winners }
  if (Object.keys(parts).length) outcome.parts = parts
  return { ...outcome, reason: `The best score was ${best}.`, scores }
}
