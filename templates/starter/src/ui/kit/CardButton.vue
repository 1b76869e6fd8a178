<script setup lang="ts">
import { tint, type Color } from './colors'

defineProps<{
  color?: Color
  faceDown?: boolean
  playable?: boolean
  selected?: boolean
  label?: string
}>()
defineEmits<{ pick: [] }>()
</script>

<template>
  <button
    type="button"
    class="card"
    :class="{ back: faceDown, selected }"
    :style="faceDown ? {} : tint(color)"
    :disabled="!playable"
    :aria-pressed="selected || undefined"
    :aria-label="label || (faceDown ? 'Face-down card' : undefined)"
    @click="$emit('pick')"
  >
    <slot v-if="!faceDown" />
  </button>
</template>

<style scoped>
.card {
  --tint: var(--black);
  --on-tint: #fff;
  --width: max(var(--card-width), var(--least-card-width, 0px));
  display: grid;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  flex: none;
  width: var(--width);
  height: calc(var(--width) * 1.4);
  padding: 0.28em;
  border-radius: 0.65em;
  background: var(--paper);
  color: var(--ink);
  font-size: calc(var(--width) / 6.5);
  box-shadow: var(--shadow);
  transition:
    translate 0.15s,
    box-shadow 0.15s;
  animation: arrive 0.3s;
}
.card:enabled {
  box-shadow:
    0 0 0 3px var(--gold),
    var(--shadow);
}
.card:enabled:hover,
.card:focus-visible {
  translate: 0 -0.35rem;
}
.card.selected {
  translate: 0 -0.7rem;
  box-shadow:
    0 0 0 4px #fff,
    var(--shadow);
}
.back::before {
  content: '✦';
  display: grid;
  place-items: center;
  border-radius: 0.17em;
  background:
    repeating-linear-gradient(45deg, #fff1 0 1px, #0000 1px 9px),
    repeating-linear-gradient(-45deg, #fff1 0 1px, #0000 1px 9px), radial-gradient(#45397a, #241d4a);
  color: var(--gold);
  font-size: 2.5em;
}
</style>
