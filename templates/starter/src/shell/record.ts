import type { Sitting } from './sitting'

export const MOST_CHARACTERS = 10_000

/** What a finished game leaves for its designer. It holds no move and no secret. */
export interface GameRecord {
  format: 1
  id: string
  rulesVersion: string
  hosted: boolean
  ended: string
  /** From the first move to the last. `null` for a game that an earlier shell began. */
  minutes: number | null
  turns: number
  seats: { name: string; bot: boolean; score: number | null; won: boolean; words: string }[]
}

type About = Pick<GameRecord, 'id' | 'rulesVersion' | 'hosted'>

/** `undefined` while the game goes on. */
export function recordOf({ match, seats, diary }: Sitting, about: About): GameRecord | undefined {
  if (!match.outcome) return undefined
  const { scores, winners } = match.outcome
  const { began, ended = Date.now(), words } = diary
  return {
    format: 1,
    ...about,
    ended: new Date(ended).toISOString(),
    minutes: began === undefined ? null : Math.round((ended - began) / 60_000),
    turns: match.ctx.turn,
    seats: seats.map(({ id, name, bot }) => ({
      name,
      bot,
      score: Number.isFinite(scores?.[id]) ? scores![id] : null,
      won: winners?.includes(id) ?? false,
      words: words[id]?.trim() ?? '',
    })),
  }
}
