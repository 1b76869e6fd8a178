// The only process that runs the game's code. Its output is discarded, and replies go over IPC.
import './spreads' // before anything loads boardgame.io
import { loadEngine } from './engine'
import { loadAsModules } from './game-files'
import { play, playSome, replay } from './play'
import { errorReply, type Request, type Tasks } from './protocol'
import { share } from './share'
import { loadSheet } from './sheet'

let tasks: Promise<Tasks> | undefined

async function loadGame() {
  // The sheet comes first, so that the rules load with the trial's cells in it.
  const sheet = await loadSheet(JSON.parse(process.argv[2]))
  return { sheet, engine: await loadEngine() }
}

async function loadTasks(): Promise<Tasks> {
  process.setSourceMapsEnabled(true) // so that a fault names its line in the rules
  const { sheet, engine } = await loadGame().catch(() => loadAsModules().then(loadGame))
  return {
    describe: () => engine.info,
    names: () => ({
      labels: engine.fixedLabels(),
      cards: [...sheet.cards.tableOf.keys()],
      deck_of: Object.fromEntries(sheet.cards.tableOf),
      table_of: Object.fromEntries(sheet.things.tableOf),
    }),
    play: (settings) => play(engine, sheet, settings),
    playSome: (games) => playSome(engine, sheet, games),
    replay: (settings) => replay(engine, sheet, settings),
    share,
  }
}

process.on('disconnect', () => process.exit())
process.on('message', async ({ task, input }: Request) => {
  try {
    const ready = await (tasks ??= loadTasks())
    process.send!({ result: await ready[task](input as never) })
  } catch (error) {
    process.send!(errorReply(error))
  }
})
