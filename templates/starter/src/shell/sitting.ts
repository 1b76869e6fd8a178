import type { Move, Rules } from '../engine/game'
import { Match } from '../engine/match'
import type { Line } from '../engine/say'
import type { Seat } from './seats'

/** A match, the seats around it, and the turn in which each thing happened. */
export class Sitting {
  readonly match: Match
  readonly moves: (Move & { turn: number })[] = []
  /** `move` counts the moves up to the line. What the setup says has move 0 and turn 0. */
  readonly log: (Line & { turn: number; move: number })[] = []

  /** Plays `moves` again, and throws if the rules do not allow one of them. */
  constructor(
    private readonly rules: Rules,
    readonly seats: Seat[],
    readonly seed: string,
    moves: Move[] = [],
  ) {
    this.match = new Match(rules, seats.length, seed)
    this.copyNewLines(0)
    for (const move of moves) {
      if (!this.match.allows(move)) throw new Error(`The rules do not allow "${move.name}" here.`)
      this.play(move)
    }
  }

  play({ player, name, choice }: Move): void {
    const { turn } = this.match.ctx
    this.match.play({ player, name, choice })
    this.moves.push({ player, name, choice, turn })
    this.copyNewLines(turn)
  }

  /** The game before the last move that a person made, and so before the bots' answers to it. */
  takenBack(): Sitting {
    const last = this.moves.findLastIndex(({ player }) => !this.seats[Number(player)].bot)
    if (last < 0) return this
    return new Sitting(this.rules, this.seats, this.seed, this.moves.slice(0, last))
  }

  private copyNewLines(turn: number): void {
    for (const line of this.match.log.slice(this.log.length)) {
      this.log.push({ ...line, turn, move: this.moves.length })
    }
  }
}
