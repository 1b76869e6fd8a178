<script setup lang="ts">
import { HAND_LIMIT, ROUNDS, draw, game, sell, take } from '../rules'
import { useTable } from '../shell'
import GoodCard from './GoodCard.vue'
import { Button, Deck, Die, Hand, Note, Panel, Row, ScoreTrack, Stat, Tray } from './kit'

const table = useTable(game)
const cardCount = (count: number) => `${count} ${count === 1 ? 'card' : 'cards'}`
</script>

<template>
  <Panel title="Market" hint="Take a card, or draw one unseen">
    <Row>
      <Deck :count="table.view.deckSize" :playable="table.can(draw)" @pick="table.play(draw)" />
      <GoodCard
        v-for="(card, stall) in table.view.market"
        :key="card.id"
        :card="card"
        :playable="table.can(take, stall)"
        @pick="table.play(take, stall)"
      />
    </Row>
  </Panel>

  <Tray v-if="table.me">
    <Note>Your hand: {{ table.view.hand.length }} of {{ HAND_LIMIT }} cards</Note>
    <Hand>
      <GoodCard v-for="card in table.view.hand" :key="card.id" :card="card" />
    </Hand>
    <Row v-if="table.choices(sell).length">
      <Button v-for="good in table.choices(sell)" :key="good" @pick="table.play(sell, good)">
        {{ table.label(sell, good) }}
      </Button>
    </Row>
  </Tray>

  <Row>
    <Panel title="Scores">
      <ScoreTrack
        :seats="table.seats"
        :scores="table.view.scores"
        :active="table.active"
        :goal="40"
        :note="(player) => cardCount(table.view.handSizes[player])"
      />
    </Panel>
    <Stat label="Round" :value="`${table.view.round} / ${ROUNDS}`" />
    <Stat label="Last tip"><Die :key="table.view.rolls" :value="table.view.tip" /></Stat>
  </Row>
</template>
