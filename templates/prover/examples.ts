import { existsSync, readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { examples } from '../../../src/engine/example'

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
      return { text, file, failure: null, actions: [...run().played] }
    } catch (error) {
      const failure = error instanceof Error ? error.message : String(error)
      return { text, file, failure, actions: [] }
    }
  })
}
