// Plays the rules ahead, for the thinking bot. boardgame.io still decides whose turn it is, but
// its reducer is left out: the checks and records made there take most of a move's time.
import type { Ctx, Game, PhaseConfig, PlayerID, State, TurnConfig } from 'boardgame.io'
import { InitializeGame, ProcessGameConfig } from 'boardgame.io/internal'
import { Luck } from './luck'
import { copy } from './values'

export type Position = Pick<State, 'G' | 'ctx' | 'plugins'>

/** A move as boardgame.io's `ai.enumerate` lists it. */
export interface Option {
  move: string
  args?: unknown[]
}

type Hook = (context: any, ...args: any[]) => unknown

/** No more than this follow from one move, unless the rules go round in a circle. */
const MOST_EVENTS = 500

export class Imagination {
  private readonly game: ReturnType<typeof ProcessGameConfig>
  private state!: State
  /** What the rules are given beside `G` and `ctx`. */
  private tools: Record<string, unknown> = {}
  private readonly events: Record<string, (...args: unknown[]) => void> = {}
  private pending: { type: string; args: unknown[]; ctx: Ctx }[] = []
  private hookCtx!: Ctx

  constructor(private readonly rules: Game) {
    // boardgame.io writes into the settings that it is given, and so does `takeOver`.
    const turn = { ...rules.turn }
    const phases: Record<string, PhaseConfig> = {}
    for (const [name, phase] of Object.entries(rules.phases ?? {})) {
      phases[name] = { ...phase, turn: phase.turn ? { ...phase.turn } : turn }
    }
    const { moves, endIf, plugins } = rules
    this.game = ProcessGameConfig({ moves, endIf, plugins, turn, phases })
    for (const phase of Object.values(phases)) this.takeOver(phase)
    for (const each of new Set([turn, ...Object.values(phases).map((phase) => phase.turn!)])) {
      this.takeOver(each)
      const order = Object.entries(each.order!).map(([name, hook]) => [name, this.withTools(hook)])
      each.order = Object.fromEntries(order)
    }
    for (const type of this.game.flow.eventNames) {
      this.events[type] = (...args) => void this.pending.push({ type, args, ctx: this.hookCtx })
    }
  }

  /** Later moves leave it as it is, apart from boardgame.io's own counts in `ctx`. */
  get position(): Position {
    return this.state
  }

  newGame(numPlayers: number, seed: string): Position {
    return InitializeGame({ game: { ...this.rules, seed }, numPlayers })
  }

  /** Begins at `position`, which is not changed. The dice come from `luck`. */
  begin({ G, ctx, plugins }: Position, luck: Luck): void {
    const random = new Luck(luck.next()).asRandom()
    this.tools = { random, events: this.events, log: { setMetadata() {} } }
    for (const { name, api } of this.rules.plugins ?? []) {
      this.tools[name] = api?.({ G, ctx, game: this.rules, data: copy(plugins[name]?.data) })
    }
    this.state = { G, ctx: copy(ctx), plugins: {}, _undo: [], _redo: [], _stateID: 0 }
  }

  options({ G, ctx }: Pick<Position, 'G' | 'ctx'>, player: PlayerID): Option[] {
    return this.rules.ai!.enumerate(G, ctx, player) as Option[]
  }

  /** Returns false if nobody could move. */
  playAtRandom(luck: Luck): boolean {
    const { activePlayers, currentPlayer, gameover } = this.state.ctx
    if (gameover !== undefined) return false
    const players = activePlayers ? luck.shuffled(Object.keys(activePlayers)) : [currentPlayer]
    for (const player of players) {
      const options = this.options(this.state, player)
      if (!options.length) continue
      this.play(player, luck.pick(options))
      return true
    }
    return false
  }

  play(playerID: PlayerID, { move, args = [] }: Option): void {
    const { flow } = this.game
    const { ctx, plugins } = this.state
    const found = flow.getMove(ctx, move, playerID)!
    this.pending = []
    const G = this.call(
      typeof found === 'function' ? found : found.move,
      { G: copy(this.state.G), ctx, playerID },
      args,
    )
    const moved = { G, ctx, plugins, _undo: [], _redo: [], _stateID: 0 }
    this.state = flow.processMove(moved, { type: move, args, playerID })
    for (const { type, args, ctx: then } of this.pending) {
      if (this.pending.length > MOST_EVENTS) throw new Error('The events never end.')
      if (isOutdated(type, then, this.state.ctx)) continue
      const payload = { type, args, playerID, credentials: undefined }
      this.state = flow.processEvent(this.state, { type: 'GAME_EVENT', payload })
    }
  }

  /** Has the hooks of a turn or a phase called directly. */
  private takeOver(settings: TurnConfig | PhaseConfig): void {
    const hooks = settings as Record<string, Hook>
    const wrapped = settings.wrapped as Record<string, Hook>
    for (const name of ['onBegin', 'onMove', 'onEnd']) {
      if (name in wrapped) wrapped[name] = (state) => this.call(hooks[name], state, [])
    }
    for (const name of ['endIf', 'next']) {
      if (name in wrapped) wrapped[name] = this.withTools(hooks[name])
    }
  }

  private withTools(hook: Hook): Hook {
    return ({ G, ctx }) => hook(Object.assign({ G, ctx }, this.tools))
  }

  private call(hook: Hook, at: { G: unknown; ctx: Ctx; playerID?: PlayerID }, args: unknown[]) {
    const G = Object.isFrozen(at.G) ? copy(at.G) : at.G
    this.hookCtx = at.ctx
    const context = Object.assign({ G, ctx: at.ctx, playerID: at.playerID }, this.tools)
    const result = hook(context, ...args)
    if (result === 'INVALID_MOVE') throw new Error('The move was refused.')
    return result ?? G
  }
}

/** boardgame.io drops an event if the turn or the phase that it was meant for is over. */
function isOutdated(type: string, then: Ctx, now: Ctx): boolean {
  if (now.gameover !== undefined) return true
  if (type === 'endPhase' || type === 'setPhase') return then.phase !== now.phase
  return type !== 'endGame' && type !== 'pass' && then.turn !== now.turn
}
