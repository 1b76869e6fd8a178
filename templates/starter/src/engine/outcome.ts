import type { PlayerID } from 'boardgame.io'

/** Several winners share the victory. No winner and no draw means that everyone lost. */
export interface Outcome {
  winners: PlayerID[]
  draw?: boolean
  /** Shown under the result. */
  reason?: string
}

/** The highest score wins. Leaders share the victory; if everyone ties, it is a draw. */
export function highestScore(scores: Record<PlayerID, number>): Outcome {
  const players = Object.keys(scores)
  const best = Math.max(...Object.values(scores))
  if (Number.isNaN(best)) throw new Error('A final score is not a number.')
  const winners = players.filter((player) => scores[player] === best)
  const reason = `The best score was ${best}.`
  const draw = players.length > 1 && winners.length === players.length
  return draw ? { winners: [], draw, reason } : { winners, reason }
}
