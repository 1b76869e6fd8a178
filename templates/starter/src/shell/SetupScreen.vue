<script setup lang="ts">
import { ref } from 'vue'
import type { Rules } from '../engine'
import { Button, Note, Panel, Row, Token } from '../ui/kit'
import HowToPlay from './HowToPlay.vue'
import { nameOf, newSeat, type Seat } from './seats'

const props = defineProps<{
  game: Rules
  lastSeats?: Seat[]
  outdated: boolean
  canReturn: boolean
}>()
const emit = defineEmits<{ start: [seats: Seat[]]; return: [] }>()

// A name that was only the colour's stays blank, so that it follows the choice of person or bot.
const editable = (seat: Seat) =>
  seat.name === nameOf({ ...seat, name: '' }) ? { ...seat, name: '' } : { ...seat }

const seats = ref(
  props.lastSeats?.map(editable) ??
    Array.from({ length: props.game.minPlayers }, (_, index) => newSeat(index, index > 0)),
)
</script>

<template>
  <main>
    <Note v-if="outdated" role="status">
      Your last game does not fit today's rules, so it was put away. Start a new one.
    </Note>
    <Panel title="Who is playing?">
      <div v-for="(seat, index) in seats" :key="seat.id" class="seat">
        <Token :color="seat.color" />
        <input
          v-model="seat.name"
          maxlength="20"
          :placeholder="nameOf(seat)"
          :aria-label="`Name of seat ${index + 1}`"
        />
        <select v-model="seat.bot" :aria-label="`Seat ${index + 1} is played by`">
          <option :value="false">Person</option>
          <option :value="true">Bot</option>
        </select>
      </div>
      <Row v-if="game.minPlayers < game.maxPlayers">
        <Button
          quiet
          :playable="seats.length < game.maxPlayers"
          @pick="seats.push(newSeat(seats.length, true))"
        >
          Add a seat
        </Button>
        <Button quiet :playable="seats.length > game.minPlayers" @pick="seats.pop()"
          >Remove a seat</Button
        >
      </Row>
      <Button @pick="emit('start', seats)">Start game</Button>
      <Button v-if="canReturn" quiet @pick="emit('return')">Back to the game in progress</Button>
    </Panel>
    <Panel title="How to play"><HowToPlay :lines="game.howToPlay" /></Panel>
  </main>
</template>

<style scoped>
main {
  display: grid;
  gap: var(--gap);
  max-width: 30rem;
  margin: 0 auto;
}
.seat {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  gap: 0.6rem;
}
input,
select {
  min-height: 2.75rem;
  padding: 0 0.75rem;
  border: 1px solid var(--line);
  border-radius: 0.6rem;
  background: var(--night);
  color: inherit;
  font: inherit;
}
input::placeholder {
  color: var(--muted);
}
</style>
