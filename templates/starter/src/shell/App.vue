<script setup lang="ts">
import { onErrorCaptured, ref, shallowRef, type Component } from 'vue'
import type { Rules } from '../engine'
import { Match } from '../engine/match'
import { Button, Note, Panel } from '../ui/kit'
import PlayScreen from './PlayScreen.vue'
import SetupScreen from './SetupScreen.vue'
import { Saves, type Sitting } from './saves'
import { nameOf, type Seat } from './seats'

const props = defineProps<{ name: string; game: Rules; table: Component }>()

const saves = new Saves(props.name, props.game)
const saved = saves.read()
const sitting = shallowRef<Sitting | null>(typeof saved === 'string' ? null : saved)
const lastSeats = shallowRef(sitting.value?.seats)
const outdated = ref(saved === 'outdated')
const choosingSeats = ref(!sitting.value)
const failure = ref('')

function start(seats: Seat[]) {
  const match = new Match(props.game, seats.length, Math.random().toString(36).slice(2))
  sitting.value = { match, seats: seats.map((seat) => ({ ...seat, name: nameOf(seat) })) }
  lastSeats.value = seats
  outdated.value = choosingSeats.value = false
  saves.write(sitting.value)
}

function abandon() {
  saves.clear()
  sitting.value = null
  failure.value = ''
  choosingSeats.value = true
}

onErrorCaptured((error) => {
  failure.value = error instanceof Error ? error.message : String(error)
})
</script>

<template>
  <div class="app">
    <header :class="{ cover: choosingSeats }">
      <h1>{{ name }}</h1>
      <Button v-if="!choosingSeats" quiet @pick="choosingSeats = true">New game</Button>
    </header>
    <Panel v-if="failure" role="alert" title="The game hit a snag">
      <p>This is a fault in the game, not something you did. Pass this on to whoever builds it:</p>
      <Note>{{ failure }}</Note>
      <Button @pick="abandon">Start over</Button>
    </Panel>
    <SetupScreen
      v-else-if="choosingSeats || !sitting"
      :game="game"
      :last-seats="lastSeats"
      :outdated="outdated"
      :can-return="!!sitting && !sitting.match.outcome"
      @start="start"
      @return="choosingSeats = false"
    />
    <PlayScreen
      v-else
      :key="sitting.match.seed"
      :sitting="sitting"
      :how-to-play="game.howToPlay"
      @moved="saves.write(sitting)"
      @again="start(sitting.seats)"
    >
      <component :is="table" />
    </PlayScreen>
  </div>
</template>

<style scoped>
.app {
  max-width: 72rem;
  margin: 0 auto;
  padding: var(--gap);
}
header {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 1rem;
  margin-bottom: var(--gap);
}
h1 {
  min-width: 0;
  font: 700 clamp(1.4rem, 4vw, 1.9rem) var(--serif);
  color: var(--gold);
}
.cover {
  justify-content: center;
  margin: 6vh 0 1.75rem;
  text-align: center;
}
.cover h1 {
  font-size: clamp(2.2rem, 8vw, 3.8rem);
  text-shadow: 0 4px 24px #0008;
}
</style>
