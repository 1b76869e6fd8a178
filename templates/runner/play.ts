import { Luck, think } from './bots'
import type { Engine, State } from './engine'
import { GameFault, checkData, runGuarded, toFault } from './faults'
import { newRecord, type GameRecord, type Replay, type Settings, type Step } from './protocol'

/** Bots play one game to its end or its first fault. `steps`, if given, receives each move. */
function run(engine: Engine, settings: Settings, steps?: Step[]) {
  const record = newRecord(settings)
  const luck = new Luck(settings.seed)
  let state: State | undefined
  let playing: string | null = null

  function* moves() {
    state = engine.start(settings.players, settings.seed)
    checkData(state.G, undefined, 'G')
    checkData(engine.view(state, null), undefined, 'view')
    let lastTurn: number | undefined

    while (!engine.result(state)) {
      if (record.moves >= settings.maxMoves) {
        throw new GameFault('never_ends', `The game was still going after ${record.moves} moves.`)
      }
      const { turn, phase } = state.ctx
      // When several seats may move, a random one goes first, so that none is favoured.
      const offered = luck.pick(engine.options(state))
      if (!offered) {
        const place = phase ? `turn ${turn}, phase "${phase}"` : `turn ${turn}`
        throw new GameFault('stuck', `Nobody has a legal move (${place}).`)
      }
      const move =
        offered[0].seat === settings.thinkingSeat
          ? yield* think(engine, state, offered, luck, settings.iterations)
          : luck.pick(offered)

      playing = move.action
      record.moves += 1
      record.actions[move.action] = (record.actions[move.action] ?? 0) + 1
      if (turn !== lastTurn) record.turns += 1
      lastTurn = turn
      steps?.push({ number: record.moves, turn: record.turns, phase, ...move, log: [] })

      const before: State = state
      state = engine.apply(before, move)
      steps?.at(-1)?.log.push(...engine.said(state))
      checkData(state.G, before.G, 'G')
      engine.view(state, move.seat)
      playing = null
      yield
    }
    checkData(engine.view(state, null), undefined, 'view')
    Object.assign(record, engine.result(state))
  }

  try {
    runGuarded(moves(), settings.moveSeconds)
  } catch (error) {
    record.fault = toFault(error, playing)
    record.outcome = record.fault.kind
  }
  return { record, state }
}

export function play(engine: Engine, settings: Settings): GameRecord {
  return run(engine, settings).record
}

export function replay(engine: Engine, settings: Settings): Replay {
  const steps: Step[] = []
  const { record, state } = run(engine, settings, steps)
  return { ...record, steps, state: state?.G ?? null }
}
