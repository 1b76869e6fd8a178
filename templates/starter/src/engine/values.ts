import type { PlayerID } from 'boardgame.io'

/** One value for each player: `perPlayer(players, () => 0)`. */
export function perPlayer<T>(players: PlayerID[], make: (player: PlayerID) => T) {
  const entries = players.map((player) => [player, make(player)])
  return Object.fromEntries(entries) as Record<PlayerID, T>
}

/** Whether two pieces of plain data are equal, whatever the order of their keys. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (!isObject(a) || !isObject(b)) return false
  return [...Object.keys(a), ...Object.keys(b)].every((key) => same(a[key], b[key]))
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}
