import { actionsFor, who } from '../engine'
import { GOODS, HAND_LIMIT, cardsOf, describe, worth, type State } from './elements'

const action = actionsFor<State>()

export const take = action({
  when: ({ G, player }) => G.hands[player].length < HAND_LIMIT,
  choices: ({ G }) => G.market.map((_, stall) => stall),
  label: (stall, { G }) => `Take ${describe(G.market[stall])}`,
  play({ G, player, say }, stall) {
    const [card] = G.market.splice(stall, 1, ...G.deck.splice(-1))
    G.hands[player].push(card)
    say(`${who(player)} took ${describe(card)}.`)
  },
})

export const draw = action({
  when: ({ G, player }) => G.hands[player].length < HAND_LIMIT && G.deck.length > 0,
  label: 'Draw from the deck',
  play({ G, player, say }) {
    const [card] = G.deck.splice(-1)
    G.hands[player].push(card)
    say(`${who(player)} drew a card.`, { [player]: `You drew ${describe(card)}.` })
  },
})

export const sell = action({
  choices: ({ G, player }) => GOODS.filter((good) => cardsOf(good, G.hands[player]).length >= 2),
  label: (good, { G, player }) => `Sell ${good} for ${worth(cardsOf(good, G.hands[player]))}`,
  play({ G, player, random, say }, good) {
    const price = worth(cardsOf(good, G.hands[player]))
    G.hands[player] = G.hands[player].filter((card) => card.good !== good)
    G.tip = random.D6()
    G.rolls += 1
    G.scores[player] += price + G.tip
    say(`${who(player)} sold ${good} for ${price}, with a tip of ${G.tip}.`)
  },
})
