// Everything that touches boardgame.io. Any game with `ai.enumerate` will do.
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Game, State } from 'boardgame.io'
import { CreateGameReducer, InitializeGame, ProcessGameConfig } from 'boardgame.io/internal'
import { GameFault } from './faults'
import { RunnerError, messageOf, type GameInfo } from './protocol'

const RULES = 'src/rules/index.ts'

export type { State }

export interface Move {
  seat: number
  action: string
  args: unknown[]
}

export async function loadEngine(): Promise<Engine> {
  try {
    const { game } = await import(pathToFileURL(resolve(RULES)).href)
    if (!game?.ai?.enumerate) throw new Error('it must export `game`, made by defineGame')
    return new Engine(game)
  } catch (error) {
    throw new RunnerError('rules_not_loaded', `${RULES} could not be loaded: ${messageOf(error)}`)
  }
}

export class Engine {
  readonly info: GameInfo
  private readonly game: ReturnType<typeof ProcessGameConfig>
  private readonly reducer: ReturnType<typeof CreateGameReducer>

  constructor(game: Game) {
    this.game = ProcessGameConfig({ ...game, disableUndo: true })
    this.reducer = CreateGameReducer({ game: this.game })
    const min = game.minPlayers ?? 2
    this.info = {
      actions: this.game.moveNames,
      min_players: min,
      max_players: game.maxPlayers ?? min,
    }
  }

  start(numPlayers: number, seed: string): State {
    return InitializeGame({ game: { ...this.game, seed }, numPlayers })
  }

  /** The legal moves of each seat that has any. */
  options({ G, ctx }: State): Move[][] {
    const players = ctx.activePlayers ? Object.keys(ctx.activePlayers) : [ctx.currentPlayer]
    const movesOf = (player: string) =>
      this.game.ai!.enumerate(G, ctx, player).map((entry) => {
        if (!('move' in entry))
          throw new GameFault('illegal_move', 'Bots can only make moves, not events.')
        return { seat: Number(player), action: entry.move, args: entry.args ?? [] }
      })
    return players.map(movesOf).filter((moves) => moves.length)
  }

  apply(state: State, { seat, action, args }: Move): State {
    const payload = { type: action, args, playerID: String(seat) }
    const next = this.reducer(state, { type: 'MAKE_MOVE', payload })
    const error = next.transients?.error
    if (!error) return next
    const reason = String(error.payload?.message ?? error.type).split('\n')[0]
    throw new GameFault('illegal_move', `"${action}" was offered and then refused: ${reason}`)
  }

  view({ G, ctx }: State, seat: number | null): unknown {
    return this.game.playerView!({ G, ctx, playerID: seat === null ? null : String(seat) })
  }

  /** A copy to play ahead on, with other dice. boardgame.io changes parts of `ctx` in place. */
  imagine(state: State, seed: number): State {
    const plugins = { ...state.plugins, random: { data: { seed } } }
    return { ...state, ctx: structuredClone(state.ctx), plugins }
  }

  /** What the last move wrote in the log. */
  said(state: State): string[] {
    const lines: { text: string }[] = state.plugins.say?.data ?? []
    return lines.map(({ text }) =>
      text.replace(/\{player (\d+)\}/g, (_, id) => `Player ${Number(id) + 1}`),
    )
  }

  result({ ctx }: State): { winners: number[]; draw: boolean } | undefined {
    if (ctx.gameover === undefined) return undefined
    const { winner, winners = winner === undefined ? [] : [winner], draw } = ctx.gameover ?? {}
    const seats = [...new Set<number>(winners.map(Number))].sort((a, b) => a - b)
    if (seats.some((seat) => !Number.isInteger(seat) || seat < 0 || seat >= ctx.numPlayers)) {
      throw new Error(`The winners ${JSON.stringify(winners)} are not all players.`)
    }
    return { winners: draw ? [] : seats, draw: Boolean(draw) }
  }
}
