import type { Ctx, FnContext, Game, PhaseConfig, PlayerID, TurnConfig } from 'boardgame.io'
import { ProcessGameConfig } from 'boardgame.io/internal'
import type { Action, Plugins, Situation } from './action'
import type { Outcome } from './outcome'
import { sayPlugin } from './say'

export type Random = FnContext['random']

// boardgame.io's own settings, except that only actions are accepted as moves.
type Moves<State> = Record<string, Action<State>>
type Stage<State> = {
  moves?: Moves<State>
  next?: string
  /** What a player in this stage is asked. Without it, their moves are listed. */
  ask?: string | ((situation: Situation<State>) => string)
}
type Turn<State> = Omit<TurnConfig<State, Plugins>, 'stages' | 'order'> & {
  order?: TurnConfig<State>['order']
  stages?: Record<string, Stage<State>>
}
type Phase<State> = Omit<PhaseConfig<State, Plugins>, 'moves' | 'turn'> & {
  moves?: Moves<State>
  turn?: Turn<State>
}

/** Who may do what, in which order, and when the game is over. */
export interface Flow<State> {
  moves?: Moves<State>
  turn?: Turn<State>
  phases?: Record<string, Phase<State>>
  endIf(context: { G: State; ctx: Ctx }): Outcome | undefined
}

interface Definition<State, View> {
  minPlayers: number
  maxPlayers: number
  /** A few short lines, shown before and during play. */
  howToPlay: string[]
  setup(players: PlayerID[], random: Random): State
  /** All that a player may see; `null` is an onlooker. The table is given nothing else. */
  view(G: State, player: PlayerID | null): View
  flow: Flow<State>
}

export interface Move {
  player: PlayerID
  name: string
  choice?: unknown
}

/** A plain boardgame.io game, and what the shell needs beside it. */
export interface Rules<State = any, View = any>
  extends Game<State, Plugins>, Omit<Definition<State, View>, 'setup' | 'flow'> {
  minPlayers: number
  maxPlayers: number
  legalMoves(G: State, ctx: Ctx, player: PlayerID): (Move & { action: Action<State> })[]
  /** Every action, in an order that is the same on every device. */
  actions: Action<State>[]
  /** The `ask` of the stage that the player is in. */
  question(situation: Situation<State>): string | undefined
}

export function defineGame<State, View>(definition: Definition<State, View>): Rules<State, View> {
  const { flow, setup, ...rest } = definition
  const game: Game<State, Plugins> = {
    ...(flow as Game<State, Plugins>),
    disableUndo: true,
    plugins: [sayPlugin],
    setup: ({ ctx, random }) => setup([...ctx.playOrder], random),
    playerView: ({ G, playerID }) => rest.view(G, playerID),
  }
  const engine = ProcessGameConfig({ ...game } as Game)

  const legalMoves: Rules<State>['legalMoves'] = (G, ctx, player) => {
    if (ctx.gameover !== undefined || !engine.flow.isPlayerActive(G, ctx, player)) return []
    return engine.moveNames.flatMap((name) => {
      const action = engine.flow.getMove(ctx, name, player) as Action<State> | null
      if (!action) return []
      return action.choices({ G, ctx, player }).map((choice) => ({ player, name, choice, action }))
    })
  }
  const enumerate = (G: State, ctx: Ctx, player: PlayerID) =>
    legalMoves(G, ctx, player).map(({ name, choice }) => ({ move: name, args: [choice] }))

  const actions = Object.values({ ...engine.flow.moveMap, ...engine.moves }) as Action<State>[]

  function question(situation: Situation<State>): string | undefined {
    const { ctx, player } = situation
    const turn = flow.phases?.[ctx.phase]?.turn ?? flow.turn
    const ask = turn?.stages?.[ctx.activePlayers?.[player] ?? '']?.ask
    return typeof ask === 'function' ? ask(situation) : ask
  }

  return { ...game, ...rest, legalMoves, actions, question, ai: { enumerate } }
}
