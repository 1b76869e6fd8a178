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

/** A deep copy of plain data. It is many times quicker than `structuredClone`. */
export function copy<T>(value: T): T {
  if (!isObject(value)) return value
  if (Array.isArray(value)) return value.map(copy) as T
  const copied: Record<string, unknown> = { ...value }
  for (const key in value) {
    const part = value[key]
    if (isObject(part)) copied[key] = copy(part)
  }
  return copied as T
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}
