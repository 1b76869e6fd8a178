import { computed, shallowRef, watch } from 'vue'
import type { Action } from '../../engine'
import { same } from '../../engine/values'
import type { Table } from '../../shell'

/**
 * Lets a player put one move together in several steps. The action's choices are objects, and
 * `questions` has a line for each of their keys, in the order of asking. Each step offers only
 * what can still become a legal move, and nothing is played until the last is picked.
 */
export function useSteps<Choice extends object>(
  table: Table<unknown>,
  action: Action<any, Choice>,
  questions: Record<keyof NoInfer<Choice>, string>,
) {
  type Key = keyof Choice
  const keys = Object.keys(questions) as Key[]
  const picks = shallowRef<unknown[]>([])
  const agreeing = (values: unknown[]) =>
    table.choices(action).filter((choice) => values.every((it, at) => same(choice[keys[at]], it)))

  // Somebody else's move can make what was picked impossible.
  const isPossible = computed(() => agreeing(picks.value).length > 0)
  watch(isPossible, cancel)

  function cancel(): void {
    picks.value = []
  }

  /** What can be picked for a step. It is empty until the steps before it are done. */
  function options<K extends Key>(key: K): Choice[K][] {
    const step = keys.indexOf(key)
    if (step > picks.value.length) return []
    const values = agreeing(picks.value.slice(0, step)).map((choice) => choice[key])
    return values.filter((value, index) => values.findIndex((it) => same(it, value)) === index)
  }

  function can<K extends Key>(key: K, value: Choice[K]): boolean {
    return options(key).some((option) => same(option, value))
  }

  /** Picking again for an earlier step goes back to it. */
  function pick<K extends Key>(key: K, value: Choice[K]): void {
    if (!can(key, value)) return
    picks.value = [...picks.value.slice(0, keys.indexOf(key)), value]
    if (picks.value.length < keys.length) return
    const [choice] = agreeing(picks.value)
    cancel()
    table.play(action, choice)
  }

  return {
    options,
    can,
    pick,
    cancel,
    get picked() {
      const entries = picks.value.map((value, step) => [keys[step], value])
      return Object.fromEntries(entries) as Partial<Choice>
    },
    get begun() {
      return picks.value.length > 0
    },
    /** `null` while the action is not possible. */
    get question() {
      return isPossible.value ? questions[keys[picks.value.length]] : null
    },
  }
}
