import type { Game, PlayerID, State } from 'boardgame.io'
import { CreateGameReducer, InitializeGame } from 'boardgame.io/internal'
import type { Move, Rules } from './game'
import type { Position } from './imagination'
import type { Outcome } from './outcome'
import { who, type Line } from './say'
import { same } from './values'

/** One game being played. The same seed and moves always lead to the same match. */
export class Match {
  readonly moves: Move[] = []
  readonly log: Line[] = []
  readonly players: PlayerID[]
  /** Whether any player has yet known something that an onlooker does not. */
  hasSecrets = false
  private state: State
  private readonly reducer: ReturnType<typeof CreateGameReducer>

  constructor(
    readonly rules: Rules,
    numPlayers: number,
    readonly seed: string,
  ) {
    const game = { ...rules, seed } as Game
    this.players = Array.from({ length: numPlayers }, (_, seat) => String(seat))
    this.reducer = CreateGameReducer({ game })
    this.state = InitializeGame({ game, numPlayers })
    this.record()
  }

  get ctx() {
    return this.state.ctx
  }

  /** With every secret in it. Whatever is shown must come from `view`. */
  get position(): Position {
    return this.state
  }

  get outcome(): Outcome | undefined {
    return this.ctx.gameover
  }

  /** Tells whether a saved game, played again, has reached the position that was saved. */
  get fingerprint(): string {
    return JSON.stringify([this.state.G, this.ctx])
  }

  view(player: PlayerID | null): unknown {
    return this.rules.view(this.state.G, player)
  }

  legalMoves(player: PlayerID) {
    const situation = { G: this.state.G, ctx: this.ctx, player }
    return this.rules
      .legalMoves(situation.G, situation.ctx, player)
      .map((move) => ({ ...move, label: () => move.action.label(move.choice, situation) }))
  }

  allows({ player, name, choice }: Move): boolean {
    return this.legalMoves(player).some((move) => move.name === name && same(move.choice, choice))
  }

  play({ player, name, choice }: Move): void {
    const next = this.reducer(this.state, {
      type: 'MAKE_MOVE',
      payload: { type: name, args: [choice], playerID: player },
    })
    const error = next.transients?.error
    if (error) throw new Error(`"${name}" was refused: ${error.payload?.message ?? error.type}`)
    this.state = next
    this.moves.push({ player, name, choice })
    this.record({ player, name })
  }

  private record(move?: Move): void {
    const lines: Line[] = this.state.plugins.say.data
    this.hasSecrets ||=
      lines.some((line) => line.privately) ||
      this.players.some((player) => !same(this.view(player), this.view(null)))
    this.log.push(...lines)
    if (move && !lines.length) this.log.push(this.lineForSilent(move))
  }

  /** Leaves out the choice. Where there are secrets, the action's name may be one too. */
  private lineForSilent({ player, name }: Move): Line {
    const text = `${who(player)}: ${name}`
    if (!this.hasSecrets) return { text }
    return { text: `${who(player)} made a move.`, privately: { [player]: text } }
  }
}
