// All that a game's rules need from the engine.
export { ActivePlayers, Stage, TurnOrder } from 'boardgame.io/core'
export type { Ctx, PlayerID } from 'boardgame.io'
export { actionsFor, type Action, type Context } from './action'
export { defineGame, type Flow, type Random, type Rules } from './game'
export { highestScore, type Outcome } from './outcome'
export { who } from './say'
export { perPlayer } from './values'
