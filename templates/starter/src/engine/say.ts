import type { PlayerID, Plugin } from 'boardgame.io'

export interface Line {
  text: string
  /** What certain players read in place of `text`. */
  privately?: Record<PlayerID, string>
}

/** Writes a line in the log. Everyone reads `text`, so secrets go in `privately`. */
export type Say = (text: string, privately?: Line['privately']) => void

/** Stands for a player's name in a line of the log or in an outcome's reason. */
export const who = (player: PlayerID) => `{player ${player}}`

export function withNames(text: string, nameOf: (player: PlayerID) => string): string {
  return text.replace(/\{player (\d+)\}/g, (_, player: string) => nameOf(player))
}

/** Holds only the last move's lines, so that the state does not grow with the game. */
export const sayPlugin: Plugin<Say & { lines: Line[] }, Line[]> = {
  name: 'say',
  setup: () => [],
  api: () => {
    const lines: Line[] = []
    const say: Say = (text, privately) => void lines.push({ text, privately })
    return Object.assign(say, { lines })
  },
  flush: ({ api }) => api.lines,
  playerView: () => [],
}
