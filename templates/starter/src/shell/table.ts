import { inject, type InjectionKey } from 'vue'
import type { Action, PlayerID, Rules } from '../engine'
import type { Seat } from './seats'

/** What a game's table can see and do, on behalf of whoever holds the screen. */
export interface Table<View> {
  readonly view: View
  /** Who holds the screen: `null` between players, and when only bots play. */
  readonly me: PlayerID | null
  readonly seats: Seat[]
  /** The players who have a move to make. */
  readonly active: PlayerID[]
  readonly phase: string | null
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
