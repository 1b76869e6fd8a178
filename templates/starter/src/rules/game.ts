import { defineGame, perPlayer, type PlayerID, type Random } from '../engine'
import { HAND_LIMIT, MARKET_SIZE, ROUNDS, STARTING_HAND, newDeck, type State } from './elements'
import { flow } from './flow'

function setup(players: PlayerID[], random: Random): State {
  const deck = random.Shuffle(newDeck())
  return {
    market: deck.splice(0, MARKET_SIZE),
    hands: perPlayer(players, () => deck.splice(0, STARTING_HAND)),
    deck,
    scores: perPlayer(players, () => 0),
    tip: null,
    rolls: 0,
    turnsTaken: 0,
  }
}

function view(G: State, player: PlayerID | null) {
  const players = Object.keys(G.hands)
  return {
    market: G.market,
    deckSize: G.deck.length,
    hand: player === null ? [] : G.hands[player],
    handSizes: perPlayer(players, (other) => G.hands[other].length),
    scores: G.scores,
    tip: G.tip,
    rolls: G.rolls,
    round: Math.min(ROUNDS, 1 + Math.floor(G.turnsTaken / players.length)),
  }
}

export const game = defineGame({
  minPlayers: 2,
  maxPlayers: 6,
  howToPlay: [
    `On your turn, take a card from the market, draw one unseen, or sell. You can hold ${HAND_LIMIT}.`,
    'Sell two or more cards of one good to score their values, plus a roll of the die as a tip.',
    `The highest score after ${ROUNDS} rounds wins.`,
  ],
  setup,
  view,
  flow,
})
