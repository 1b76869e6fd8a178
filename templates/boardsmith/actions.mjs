// Prints the actions that a BoardSmith game registers, as the runner's `actions` command does.
import { realpathSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

const rules = process.argv[2]
const bundle = resolve(`.didp/cache/boardsmith/rules-${process.pid}.mjs`)

async function describe() {
  // The engine is TypeScript source, and esbuild is the one compiler that it always brings.
  const fromEngine = createRequire(realpathSync('node_modules/boardsmith/package.json'))
  await fromEngine('esbuild').build({
    entryPoints: [resolve(rules)],
    outfile: bundle,
    bundle: true,
    format: 'esm',
    platform: 'node',
    logLevel: 'silent',
  })
  const { gameDefinition } = await import(pathToFileURL(bundle).href)
  const { gameClass, minPlayers = 2, maxPlayers = minPlayers } = gameDefinition
  const game = new gameClass({ playerCount: minPlayers, seed: 'didp' })
  return { actions: game.getActionNames(), min_players: minPlayers, max_players: maxPlayers }
}

const reply = await describe().catch((error) => {
  const message = `${rules} could not be loaded: ${error?.message ?? error}`
  return { error: { code: 'rules_not_loaded', message } }
})
rmSync(bundle, { force: true })
process.stdout.write(`\n${JSON.stringify(reply)}\n`, () => process.exit('error' in reply ? 1 : 0))
