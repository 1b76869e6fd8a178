import { highestScore, type Flow } from '../engine'
import { draw, sell, take } from './actions'
import { ROUNDS, type State } from './elements'

export const flow: Flow<State> = {
  moves: { take, draw, sell },
  turn: {
    maxMoves: 1,
    onEnd({ G }) {
      G.turnsTaken += 1
    },
  },
  endIf: ({ G, ctx }) =>
    G.turnsTaken >= ROUNDS * ctx.numPlayers ? highestScore(G.scores) : undefined,
}
