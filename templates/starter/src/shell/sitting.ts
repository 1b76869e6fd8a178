import type { PlayerID } from '../engine'
import type { Move, Rules } from '../engine/game'
import { Match } from '../engine/match'
import type { Line } from '../engine/say'
import type { Seat } from './seats'

/** What playing the moves again would not bring back. The times are those of `Date.now`. */
export interface Diary {
  began?: number
  ended?: number
  /** What each player has said about the finished game. */
  words: Record<PlayerID, string>
}

/** A match, the seats around it, and the turn in which each thing happened. */
export class Sitting {
  readonly match: Match
  readonly moves: (Move & { turn: number })[] = []
  /** `move` counts the moves up to the line. What the setup says has move 0 and turn 0. */
  readonly log: (Line & { turn: number; move: number })[] = []
  /** The move that was being made when the rules threw. */
  failedMove: (Move & { turn: number }) | undefined
  private legal: ReturnType<Match['legalMoves']>[] = []

  /** Plays `moves` again, and throws if the rules do not allow one of them. */
  constructor(
    private readonly rules: Rules,
    readonly seats: Seat[],
    readonly seed: string,
    moves: Move[] = [],
    readonly diary: Diary = { words: {} },
  ) {
    this.match = new Match(rules, seats.length, seed)
    this.copyNewLines(0)
    for (const move of moves) {
      if (!this.match.allows(move)) throw new Error(`The rules do not allow "${move.name}" here.`)
      this.apply(move)
    }
  }

  /** The players who have a legal move. */
  get able(): PlayerID[] {
    return this.match.players.filter((player) => this.legalMoves(player).length)
  }

  legalMoves(player: PlayerID) {
    return (this.legal[Number(player)] ??= this.match.legalMoves(player))
  }

  play(move: Move): void {
    this.apply(move)
    if (this.moves.length === 1) this.diary.began = Date.now()
    if (this.match.outcome) this.diary.ended = Date.now()
  }

  /** The game before the last move that a person made, and so before the bots' answers to it. */
  takenBack(): Sitting {
    const last = this.moves.findLastIndex(({ player }) => !this.seats[Number(player)].bot)
    if (last < 0) return this
    return new Sitting(this.rules, this.seats, this.seed, this.moves.slice(0, last), this.diary)
  }

  private apply({ player, name, choice }: Move): void {
    const move = { player, name, choice, turn: this.match.ctx.turn }
    this.failedMove = move
    this.legal = []
    this.match.play(move)
    this.failedMove = undefined
    this.moves.push(move)
    this.copyNewLines(move.turn)
  }

  private copyNewLines(turn: number): void {
    for (const line of this.match.log.slice(this.log.length)) {
      this.log.push({ ...line, turn, move: this.moves.length })
    }
  }
}
