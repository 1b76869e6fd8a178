// Turns what an earlier shell has stored into the shape that the rest of the shell knows.
import { UNKNOWN_VERSION } from './save'
import { keep, recall } from './storage'

/**
 * The first shell kept one game, under another key and without the version of its rules.
 * Returns it as a list of saves. Its key is left alone, as a file shared earlier may still use it.
 */
export function savesOfFirstShell(name: string): unknown[] {
  const text = recall(`saved game: ${name}`)
  if (text === null || text === recall(`saved game, as last read: ${name}`)) return []
  try {
    return [{ rulesVersion: UNKNOWN_VERSION, ...JSON.parse(text) }]
  } catch {
    return []
  }
}

/** To be called once that game stands among the other saves, so that it is taken over only once. */
export function markFirstShellRead(name: string): void {
  const text = recall(`saved game: ${name}`)
  if (text !== null) keep(`saved game, as last read: ${name}`, text)
}
