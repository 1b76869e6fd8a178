import type { Ctx, FnContext, PlayerID } from 'boardgame.io'
import { INVALID_MOVE } from 'boardgame.io/core'
import type { Say } from './say'
import { same } from './values'

export type Plugins = { say: Say }

/** What `play` is given: `G`, `ctx`, `player`, `random`, `events` and `say`. */
export type Context<State> = FnContext<State, Plugins> & { player: PlayerID }

/** What `choices` and `when` are given. They only read it. */
export interface Situation<State> {
  G: State
  ctx: Ctx
  player: PlayerID
}

/**
 * The runner adds this to a move that it has just taken from `choices`, which then is not asked
 * again. No save or report can hold a symbol, so their moves are always checked.
 */
const OFFERED = Symbol.for('didp.offered')

/** A boardgame.io move that can list its own legal choices. */
export interface Action<State = any, Choice = any> {
  move(
    context: FnContext<State, Plugins> & { playerID: PlayerID },
    choice: Choice,
    mark?: symbol,
  ): void | typeof INVALID_MOVE
  choices(situation: Situation<State>): readonly Choice[]
  label(choice: Choice, situation: Situation<State>): string
}

interface Plain<State> {
  label: string
  /** Whether the action is allowed now. Without it, it always is. */
  when?(situation: Situation<State>): boolean
  play(context: Context<State>): void
}

interface WithChoices<State, Choice> {
  when?(situation: Situation<State>): boolean
  /** Every legal choice, as plain data. An empty list forbids the action. */
  choices(situation: Situation<State>): readonly Choice[]
  label(choice: Choice, situation: Situation<State>): string
  play(context: Context<State>, choice: Choice): void
}

/**
 * Gives the function that declares a game's actions. The bots, the table and the move itself
 * all ask the same `when` and `choices`, so they cannot disagree about what is legal.
 */
export function actionsFor<State>() {
  function action<Choice>(spec: WithChoices<State, Choice>): Action<State, Choice>
  function action(spec: Plain<State>): Action<State, void>
  function action(spec: Plain<State> | WithChoices<State, unknown>): Action<State, unknown> {
    const { label } = spec
    const choices = (situation: Situation<State>) => {
      if (spec.when && !spec.when(situation)) return []
      return 'choices' in spec ? spec.choices(situation) : [undefined]
    }
    return {
      choices,
      label: typeof label === 'string' ? () => label : label,
      move(engineContext, choice, mark) {
        const context = { ...engineContext, player: engineContext.playerID }
        const isLegal = mark === OFFERED || choices(context).some((legal) => same(legal, choice))
        if (!isLegal) return INVALID_MOVE
        spec.play(context, choice)
      },
    }
  }
  return action
}
