import type { PlayerID } from '../engine'
import type { Move } from '../engine/game'
import { thoughtfulMove } from '../engine/thinker'
import type { Sitting } from './sitting'

/** Long enough for people to follow what the bots do. */
export const BOT_PAUSE_MS = 900

const anyOf = <T>(items: T[]) => items[Math.floor(Math.random() * items.length)]

export function botsToMove({ able, seats }: Sitting): PlayerID[] {
  return able.filter((player) => seats[Number(player)].bot)
}

/** The move of one of `botsToMove`. */
export function botMove(sitting: Sitting): Move {
  const player = anyOf(botsToMove(sitting))
  if (sitting.seats[Number(player)].thinks) return thoughtfulMove(sitting.match, player)
  return anyOf(sitting.legalMoves(player))
}
