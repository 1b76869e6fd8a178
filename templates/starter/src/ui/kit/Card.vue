<script setup lang="ts">
import { computed, ref } from 'vue'
import Button from './Button.vue'
import CardButton from './CardButton.vue'
import CardFace from './CardFace.vue'
import Dialog from './Dialog.vue'
import type { Color } from './colors'
import type { Figure } from './figures'

const props = defineProps<{
  value?: string | number
  icon?: string
  image?: string
  title?: string
  text?: string
  figures?: Figure[]
  color?: Color
  faceDown?: boolean
  playable?: boolean
  selected?: boolean
  label?: string
}>()
defineEmits<{ pick: [] }>()

const face = computed(() => {
  const { value, icon, image, title, text, figures } = props
  return { value, icon, image, title, text, figures }
})
const button = computed(() => {
  const { color, faceDown, playable, selected, label } = props
  return { color, faceDown, playable, selected, label }
})
const wordy = computed(() => !props.faceDown && Boolean(props.text || props.figures?.length))
const zoomed = ref(false)
</script>

<template>
  <div v-if="wordy" class="wordy-card">
    <CardButton v-bind="button" @pick="$emit('pick')"><CardFace v-bind="face" /></CardButton>
    <button
      type="button"
      class="zoom"
      :class="{ whole: !playable }"
      data-no-move
      :aria-label="`Zoom in on ${title ?? 'this card'}`"
      @click.stop="zoomed = true"
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="10.5" cy="10.5" r="4.5" />
        <path d="M14 14l4 4" />
      </svg>
    </button>
    <Dialog v-if="zoomed" class="zoomed" :label="title ?? 'Card'" @close="zoomed = false">
      <div class="large" @click.stop="zoomed = false">
        <CardButton :color="color"><CardFace v-bind="face" /></CardButton>
      </div>
      <p v-if="figures?.length" class="key">
        <span v-for="figure in figures" :key="figure.label">
          {{ figure.icon }} {{ figure.label }} <strong>{{ figure.value }}</strong>
        </span>
      </p>
      <Button quiet data-no-move @pick="zoomed = false">Close</Button>
    </Dialog>
  </div>
  <CardButton v-else v-bind="button" @pick="$emit('pick')"><CardFace v-bind="face" /></CardButton>
</template>

<style>
/* Words need room, and cards are of one size: one wordy card widens them all, and the decks too. */
:root:has(.wordy-card) {
  --least-card-width: clamp(6.5rem, min(11vw, 15vh), 9rem);
}
/* On a phone a line of wordy cards slides sideways, so that the rest of the turn stays in sight. */
@media (max-width: 40rem) {
  :root :is(.hand, .row):has(> .wordy-card):not(:has(> .panel)) {
    flex-wrap: nowrap;
    justify-content: safe center;
    margin: -0.9rem calc(var(--gap) * -1) -0.5rem;
    padding: 0.9rem var(--gap) 0.5rem;
    overflow: auto hidden;
  }
}
</style>

<style scoped>
.wordy-card {
  position: relative;
  flex: none;
  width: fit-content;
}
.zoom {
  position: absolute;
  right: -0.45rem;
  bottom: -0.45rem;
  display: grid;
  place-items: end;
  width: 2.25rem;
  height: 2.25rem;
  cursor: zoom-in;
}
/* A card that cannot be played zooms wherever it is touched. */
.whole {
  width: calc(100% + 0.45rem);
  height: calc(100% + 0.45rem);
}
svg {
  width: 1.4rem;
  border-radius: 50%;
  background: var(--night);
  box-shadow: 0 0 0 1px var(--muted);
  fill: none;
  stroke: var(--paper);
  stroke-width: 2;
  stroke-linecap: round;
}
.wordy-card > .zoomed {
  --card-width: min(19rem, 76vw, 48vh);
  width: min-content;
}
.large > * {
  pointer-events: none;
}
.key {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 0 1rem;
}
</style>
