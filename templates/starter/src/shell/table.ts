import { inject, type InjectionKey } from 'vue'
import type { Action, PlayerID, Rules } from '../engine'
import type { Seat } from './seats'
import { findOffer, type Sight } from './sight'

/** What a game's table can see and do, on behalf of whoever holds the screen. */
export interface Table<View> {
  readonly view: View
  /** Who holds the screen: `null` between players, and when only bots play. */
  readonly me: PlayerID | null
  readonly seats: Seat[]
  /** The players who have a move to make. */
  readonly active: PlayerID[]
  readonly phase: string | null
  /** What `me` is asked in a stage, such as a reaction. Otherwise `null`. */
  readonly question: string | null
  seat(player: PlayerID): Seat
  choices<Choice>(action: Action<any, Choice>): Choice[]
  can(action: Action<any, void>): boolean
  can<Choice>(action: Action<any, Choice>, choice: NoInfer<Choice>): boolean
  label(action: Action<any, void>): string
  label<Choice>(action: Action<any, Choice>, choice: NoInfer<Choice>): string
  play(action: Action<any, void>): void
  play<Choice>(action: Action<any, Choice>, choice: NoInfer<Choice>): void
}

export const TABLE: InjectionKey<Table<unknown>> = Symbol('table')

/** The game is passed only for its types. Destructuring the result would stop its updates. */
export function useTable<View>(_game: Rules<any, View>): Table<View> {
  return inject(TABLE) as Table<View>
}

/** A game as one screen has it. Its rules run in this browser, or on a host. */
export interface Screen {
  readonly sight: Sight
  readonly seats: Seat[]
  /** Makes the move, if it is legal. `action` is a place in the rules' `actions`. */
  play(action: number, choice: unknown): void
}

export function tableOf(screen: Screen, { actions }: Rules): Table<unknown> {
  const find = (action: Action, choice: unknown) =>
    findOffer(screen.sight, actions.indexOf(action), choice)
  return {
    get view() {
      return screen.sight.view
    },
    get me() {
      return screen.sight.me
    },
    get seats() {
      return screen.seats
    },
    get active() {
      return screen.sight.active
    },
    get phase() {
      return screen.sight.phase
    },
    get question() {
      return screen.sight.question
    },
    seat: (player) => screen.seats[Number(player)],
    choices: <Choice>(action: Action<any, Choice>) =>
      screen.sight.offers
        .filter((offer) => actions[offer.action] === action)
        .map((offer) => offer.choice as Choice),
    can: (action: Action, choice?: unknown) => find(action, choice) !== undefined,
    label: (action: Action, choice?: unknown) => find(action, choice)?.label ?? '',
    play: (action: Action, choice?: unknown) => screen.play(actions.indexOf(action), choice),
  }
}
