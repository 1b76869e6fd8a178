import { findOffer } from '../../../../src/shell/sight'
import type { MoveMessage, SeatState } from '../protocol'

/**
 * Gives the function that plays a move through the host. Moves go one at a time. One that had to
 * wait is sent only if it is still what the player chose: in the same turn, and with the same label.
 */
export function moveSender(state: () => SeatState, send: (move: MoveMessage) => Promise<unknown>) {
  let queue: Promise<unknown> = Promise.resolve()
  return (action: number, choice: unknown): void => {
    const then = state()
    const label = findOffer(then.sight, action, choice)?.label
    queue = queue.then(() => {
      const { game, sight, made } = state()
      const offer = findOffer(sight, action, choice)
      if (!offer || game !== then.game || sight.turn !== then.sight.turn) return
      // A table may play two moves at once, of which the first makes the second legal.
      if (label !== undefined && label !== offer.label) return
      return send({ game, turn: sight.turn, made, action, choice: offer.choice })
    })
  }
}
