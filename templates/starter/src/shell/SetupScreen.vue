<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Rules } from '../engine'
import { Button, Note, Panel, Row, Token } from '../ui/kit'
import HowToPlay from './HowToPlay.vue'
import { nameOf, newSeat, sharedName, type Seat } from './seats'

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
const clash = computed(() => sharedName(seats.value))

function kindOf({ bot, thinks }: Seat) {
  if (!bot) return 'person'
  return thinks ? 'thinker' : 'bot'
}

function setKind(seat: Seat, event: Event) {
  const kind = (event.target as HTMLSelectElement).value
  seat.bot = kind !== 'person'
  seat.thinks = kind === 'thinker'
}

function start() {
  if (!clash.value) emit('start', seats.value)
}

// An Enter that picks a word in an input method, as for Japanese, is part of the typing.
function onEnter(event: KeyboardEvent) {
  if (!event.isComposing) start()
}
</script>

<template>
  <main>
    <Note v-if="outdated" role="status">
      Your last game does not fit today's rules. It is kept, in case its own rules come back.
    </Note>
    <Panel title="Who is playing?">
      <div v-for="(seat, index) in seats" :key="seat.id" class="seat">
        <Token :color="seat.color" />
        <input
          v-model="seat.name"
          maxlength="20"
          enterkeyhint="go"
          :placeholder="nameOf(seat)"
          :aria-label="`Name of seat ${index + 1}`"
          @keydown.enter="onEnter"
        />
        <select
          data-seat
          :value="kindOf(seat)"
          :aria-label="`Seat ${index + 1} is played by`"
          @change="setKind(seat, $event)"
        >
          <option value="person">Person</option>
          <option value="bot">Bot</option>
          <option value="thinker">Clever bot</option>
        </select>
      </div>
      <Row v-if="game.minPlayers < game.maxPlayers">
        <Button
          quiet
          data-add-seat
          :playable="seats.length < game.maxPlayers"
          @pick="seats.push(newSeat(seats.length, true))"
        >
          Add a seat
        </Button>
        <Button
          quiet
          data-remove-seat
          :playable="seats.length > game.minPlayers"
          @pick="seats.pop()"
        >
          Remove a seat
        </Button>
      </Row>
      <p v-if="clash" class="clash" role="alert">
        Two seats are called {{ clash }}. Give one of them another name.
      </p>
      <Button data-start :playable="!clash" @pick="start">Start game</Button>
      <Button v-if="canReturn" quiet @pick="emit('return')">Back to the game</Button>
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
.clash {
  color: var(--gold);
}
</style>
