import { existsSync, readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { Mismatch, examples } from '../../../src/engine/example'

const FOLDER = 'src/rules/examples'

/** Runs every example in the folder, whichever feature it came with. */
export function runExamples() {
  const names = existsSync(FOLDER) ? readdirSync(FOLDER).sort() : []
  const files = names.filter((name) => /^[^.].*\.ts$/.test(name)).map((name) => `${FOLDER}/${name}`)
  return { examples: files.flatMap(runFile) }
}

function runFile(file: string) {
  require(resolve(file))
  return examples.splice(0).map(({ text, run }) => {
    try {
      run()
      return { text, file, failure: null, error: null }
    } catch (error) {
      if (error instanceof Mismatch) return { text, file, failure: error.message, error: null }
      return { text, file, failure: 'The game broke instead', error: String(error) }
    }
  })
}
