// Turns an example from PROJECT.md into a short test: set up a position, play moves, look.
import type { PlayerID, Plugin } from 'boardgame.io'
import type { Move, Random, Rules } from './game'
import { Match } from './match'
import { same } from './values'

/** The seats, in the order of play. */
export const [ann, ben, cleo, dev, eva, finn] = ['0', '1', '2', '3', '4', '5']
const NAMES = ['Ann', 'Ben', 'Cleo', 'Dev', 'Eva', 'Finn']

/** Where an example begins. A recorded game gives all three. */
export interface Start {
  players?: number
  seed?: string
  moves?: Move[]
  /** `false` begins before the shared opening, for an example that is about setting up. */
  opening?: boolean
}

/** The game does not do what the example says. Any other error is a crash. */
export class Mismatch extends Error {}

/** A game in the middle of an example. */
export class Scene<State, View> {
  expectations = 0
  private readonly match: Match
  private readonly rolls: number[] = []

  constructor(rules: Rules<State, View>, start: Start) {
    const plugins = [...(rules.plugins ?? []), loadedDice(this.rolls)]
    const { players = rules.minPlayers, seed = 'example', moves = [] } = start
    this.match = new Match({ ...rules, plugins }, players, seed)
    this.thaw()
    for (const { player, name, choice } of moves) this.play(player, name, choice)
  }

  /** The state. Change it in place to set up a position. */
  get G(): State {
    return this.match['state'].G
  }

  get players(): PlayerID[] {
    return this.match.players
  }

  /** The names of the actions that somebody may take now. */
  get actions(): string[] {
    const moves = this.players.flatMap((player) => this.match.legalMoves(player))
    return [...new Set(moves.map(({ name }) => name))]
  }

  /** The players who have a move to make. */
  get active(): PlayerID[] {
    return this.players.filter((player) => this.match.legalMoves(player).length)
  }

  /** `undefined` while the game goes on, and empty for a draw. */
  get winners(): PlayerID[] | undefined {
    return this.match.outcome?.winners
  }

  view(player: PlayerID | null): View {
    return this.match.view(player) as View
  }

  /** Decides what the next dice will show. */
  dice(...rolls: number[]): void {
    this.rolls.push(...rolls)
  }

  can(player: PlayerID, name: string, choice?: unknown): boolean {
    // Otherwise a misspelt name would pass for a move that is forbidden.
    if (!actionsOf(this.match['rules']).some(([known]) => known === name)) {
      throw new Mismatch(`the game has no action called "${name}"`)
    }
    return this.match.allows({ player, name, choice })
  }

  play(player: PlayerID, name: string, choice?: unknown): void {
    if (!this.can(player, name, choice)) {
      const move = choice === undefined ? name : `${name} ${JSON.stringify(choice)}`
      throw new Mismatch(`${NAMES[Number(player)] ?? 'the player'} is not allowed to ${move}`)
    }
    this.match.play({ player, name, choice })
    this.thaw()
  }

  /** `what` is in the designer's words, such as "Ann's oil": they read it when this fails. */
  expect<Value>(what: string, found: Value, wanted: NoInfer<Value>): void {
    this.expectations += 1
    if (same(found, wanted)) return
    throw new Mismatch(`${what}: the game gives ${inWords(found)}, and not ${inWords(wanted)}`)
  }

  // The engine freezes the state after each move.
  private thaw(): void {
    this.match['state'] = { ...this.match['state'], G: structuredClone(this.G) }
  }
}

type Body<State, View> = (scene: Scene<State, View>) => void

interface Example {
  text: string
  run(): void
  /** The actions that could be taken as it began. `run` fills them in. */
  firstActions?: string[]
}

/** Every example that has been declared. didp runs them. */
export const examples: Example[] = []

const openings = new WeakMap<object, Body<any, any>>()

/** Declares the moves that lead from a new game to where all examples begin. */
export function openingFor<State, View>(rules: Rules<State, View>, body: Body<State, View>): void {
  if (openings.has(rules)) throw new Error('A game has one opening, in examples/opening.ts.')
  openings.set(rules, body)
}

/** Gives the function that declares a game's examples. `text` is the sentence in PROJECT.md. */
export function examplesFor<State, View>(rules: Rules<State, View>) {
  return (text: string, body: Body<State, View>, start: Start = {}): void => {
    const example: Example = {
      text,
      run() {
        const scene = new Scene(rules, start)
        if (start.opening ?? !start.moves) {
          example.firstActions = scene.actions
          openings.get(rules)?.(scene)
          example.firstActions = scene.actions
          scene.expectations = 0
        }
        body(scene)
        if (!scene.expectations) throw new Mismatch('its test expects nothing, so it cannot fail')
      },
    }
    examples.push(example)
  }
}

/** Each action under its name, from the game and from all its phases and stages. */
export function actionsOf({ moves, turn, phases }: Pick<Rules, 'moves' | 'turn' | 'phases'>) {
  const places = [{ moves, turn }, ...Object.values(phases ?? {})]
  const stages = places.flatMap((place) => Object.values(place.turn?.stages ?? {}))
  return [...places, ...stages].flatMap((place) => Object.entries<unknown>(place.moves ?? {}))
}

function inWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no'
  return value === undefined || value === null ? 'nothing' : JSON.stringify(value)
}

/** Takes each roll from `rolls` while there are any. Shuffles follow the seed. */
function loadedDice(rolls: number[]): Plugin {
  function load(random: Random): Random {
    const die = (sides: number, count?: number) => {
      const one = () => rolls.shift() ?? random.Die(sides)
      return count === undefined ? one() : Array.from({ length: count }, one)
    }
    const usual = [4, 6, 8, 10, 12, 20].map((sides) => [`D${sides}`, (n?: number) => die(sides, n)])
    return {
      ...random,
      ...Object.fromEntries(usual),
      Die: (sides = 6, n?: number) => die(sides, n),
    }
  }
  return {
    name: 'loadedDice',
    fnWrap:
      (moveOrHook) =>
      (context, ...rest) =>
        moveOrHook(rolls.length ? { ...context, random: load(context.random) } : context, ...rest),
  }
}
