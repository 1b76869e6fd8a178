import type { Rules } from '../engine'
import { nameOf, newSeat } from './seats'
import { Sitting } from './sitting'

const SEED = 'preview'
const MOST_MOVES = 5000

/** The same game every time, for screenshots: half played with the first seat to move, or over. */
export function previewOf(rules: Rules, toTheEnd: boolean): Sitting {
  const length = Math.min(rules.maxPlayers, Math.max(rules.minPlayers, 3))
  const seats = Array.from({ length }, (_, index) => newSeat(index, index > 0)).map((seat) => ({
    ...seat,
    name: nameOf(seat),
  }))
  const whole = new Sitting(rules, seats, SEED)
  let dice = 1
  while (whole.moves.length < MOST_MOVES) {
    const legal = seats.flatMap(({ id }) => whole.legalMoves(id))
    if (!legal.length) break
    dice = (dice * 48271) % 2147483647 // a plain seeded generator: Park and Miller's
    whole.play(legal[dice % legal.length])
  }
  if (toTheEnd) return whole
  const half = whole.moves.length / 2
  const stop = whole.moves.findLastIndex(({ player }, index) => player === '0' && index <= half)
  return new Sitting(rules, seats, SEED, whole.moves.slice(0, Math.max(stop, 0)))
}
