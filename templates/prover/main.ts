// The command line. README.md describes the arguments and the JSON.
import { stripVTControlCharacters } from 'node:util'

// Each is loaded only when it is asked for.
const COMMANDS: Record<string, (...words: string[]) => unknown> = {
  examples: () => require('./examples').runExamples(),
  table: (...wanted) => require('./table').playTable(wanted),
  'vue-types': () => require('./vue-types').writeVueTypes(),
  screenshots: (...words) => require('./screenshots').takeScreenshots(...words),
}

async function main(command: string, words: string[]) {
  try {
    return await COMMANDS[command](...words)
  } catch (error) {
    const message = stripVTControlCharacters(error instanceof Error ? error.message : String(error))
    return { error: { code: 'crashed', message } }
  }
}

process.env.NODE_ENV = 'production' // as in the shared file, and spares the engine's slow checks
// What the game prints would get in the way of the answer.
console.log = console.info = console.debug = console.warn = () => {}
main(process.argv[2], process.argv.slice(3)).then((reply) => {
  // The game may have left a timer running.
  process.stdout.write(`\n${JSON.stringify(reply)}\n`, () => process.exit())
})
