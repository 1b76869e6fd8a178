import type { PlayerID } from '../engine'

export const GOODS = ['lanterns', 'tea', 'peaches', 'fish'] as const
export const ROUNDS = 10
export const STARTING_HAND = 3
export const HAND_LIMIT = 5
export const MARKET_SIZE = 4

export type Good = (typeof GOODS)[number]

export interface Card {
  id: number
  good: Good
  value: number
}

export interface State {
  deck: Card[]
  market: Card[]
  hands: Record<PlayerID, Card[]>
  scores: Record<PlayerID, number>
  /** The last roll of the die, and how many rolls there have been. */
  tip: number | null
  rolls: number
  turnsTaken: number
}

/** Each good has four cards of each value from 1 to 5. */
export function newDeck(): Card[] {
  return Array.from({ length: GOODS.length * 20 }, (_, id) => ({
    id,
    good: GOODS[id % GOODS.length],
    value: 1 + (Math.floor(id / GOODS.length) % 5),
  }))
}

export const cardsOf = (good: Good, cards: Card[]) => cards.filter((card) => card.good === good)
export const worth = (cards: Card[]) => cards.reduce((sum, card) => sum + card.value, 0)
export const describe = (card: Card) => `the ${card.value} of ${card.good}`
