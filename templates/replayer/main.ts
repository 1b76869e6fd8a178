// Plays a reported game again with the game's own engine. From the project's root:
//   node --import tsx .didp/cache/replayer/main.ts POSITION.json
// The last line that it prints is a `Replayed`, or {"error": {"code", "message"}}.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

interface Step {
  turn: number
  /** What the move's button said. */
  label: string
  log: string[]
  /** What the rules throw at a move that is marked as `failed`. */
  error: string | null
}

interface Replayed {
  steps: Step[]
  /** Why the move after the last step could not be made. */
  stopped: string | null
}

const fromGame = (path: string) => import(pathToFileURL(resolve(path)).href)
const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error))

async function replay(): Promise<Replayed> {
  const { players, seed, moves } = JSON.parse(readFileSync(process.argv[2], 'utf8'))
  const { game } = await fromGame('src/rules/index.ts')
  const { Match } = await fromGame('src/engine/match.ts')
  const { same } = await fromGame('src/engine/values.ts')
  const result: Replayed = { steps: [], stopped: null }
  try {
    if (players < game.minPlayers || players > game.maxPlayers) {
      throw new Error(`the game is not for ${players} players`)
    }
    const match = new Match(game, players, seed)
    for (const move of moves) {
      const offered = match
        .legalMoves(move.player)
        .find(({ name, choice }: typeof move) => name === move.name && same(choice, move.choice))
      if (!offered) throw new Error('the rules do not allow it')
      const [turn, label, linesBefore] = [match.ctx.turn, offered.label(), match.log.length]
      let error = null
      try {
        match.play(move)
      } catch (thrown) {
        if (!move.failed) throw thrown
        error = messageOf(thrown)
      }
      const log = match.log.slice(linesBefore).map(({ text }: { text: string }) => text)
      result.steps.push({ turn, label: String(label ?? move.name), log, error })
    }
  } catch (error) {
    result.stopped = messageOf(error)
  }
  return result
}

const reply = await replay().catch((error) => ({
  error: { code: 'rules_not_loaded', message: `The rules could not be loaded: ${messageOf(error)}` },
}))
console.log(`\n${JSON.stringify(reply)}`)
