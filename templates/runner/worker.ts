// The only process that runs the game's code. Its output is discarded, and replies go over IPC.
import { loadEngine } from './engine'
import { play, replay } from './play'
import { errorReply, type Request, type Tasks } from './protocol'

let tasks: Promise<Tasks> | undefined

async function loadTasks(): Promise<Tasks> {
  const engine = await loadEngine()
  return {
    describe: () => engine.info,
    play: (settings) => play(engine, settings),
    replay: (settings) => replay(engine, settings),
    share: async (out) => (await import('./share')).share(out),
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
