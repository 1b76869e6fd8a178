// Turns what an earlier shell has stored into the shape that the rest of the shell knows.
import { recall } from './storage'

/**
 * The first shell kept one game, under another key and without the version of its rules.
 * Returns it as a list of saves. Its key is left alone, as a file shared earlier may still use it.
 */
export function savesOfFirstShell(name: string, rulesVersion: string): unknown[] {
  const save = JSON.parse(recall(`saved game: ${name}`) ?? 'null')
  return save ? [{ rulesVersion, ...save }] : []
}
