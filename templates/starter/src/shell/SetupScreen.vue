<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue'
import type { Rules } from '../engine'
import { Button, Note, Panel, Row, Token } from '../ui/kit'
import HowToPlay from './HowToPlay.vue'
import SeatKind from './SeatKind.vue'
import { nameOf, newSeat, ownName, sharedName, type Seat } from './seats'

const props = defineProps<{
  game: Rules
  lastSeats?: Seat[]
  outdated: boolean
  canReturn: boolean
}>()
const emit = defineEmits<{ start: [seats: Seat[]]; return: [] }>()

const seats = ref(
  props.lastSeats?.map((seat) => ({ ...seat, name: ownName(seat) })) ??
    Array.from({ length: props.game.minPlayers }, (_, index) => newSeat(index, index > 0)),
)
const clash = computed(() => sharedName(seats.value))

function start() {
  if (!clash.value) emit('start', seats.value)
}

const form = useTemplateRef('form')

/** Goes on to the next name, and starts the game after the last. */
function onEnter(event: KeyboardEvent, index: number) {
  // An Enter that picks a word in an input method, as for Japanese, is part of the typing.
  if (event.isComposing) return
  const next = form.value?.querySelectorAll('input')[index + 1]
  if (next) next.focus()
  else start()
}
</script>

<template>
  <main ref="form">
    <Note v-if="outdated" role="status">
      Your saved game does not fit today's rules. It is kept, in case its own rules come back.
    </Note>
    <slot />
    <Panel title="Who is playing?">
      <div v-for="(seat, index) in seats" :key="seat.id" class="seat">
        <Token :color="seat.color" />
        <input
          v-model="seat.name"
          data-field
          maxlength="20"
          :enterkeyhint="index + 1 < seats.length ? 'next' : 'go'"
          :placeholder="nameOf(seat)"
          :aria-label="`Name of seat ${index + 1}`"
          @keydown.enter="onEnter($event, index)"
        />
        <SeatKind :seat="seat" @choose="Object.assign(seat, $event)" />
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
.clash {
  color: var(--gold);
}
</style>
