<script setup lang="ts">
import { tint, type Color } from './colors'

defineProps<{
  value?: string | number
  icon?: string
  image?: string
  title?: string
  text?: string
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
    :class="{ back: faceDown, selected, wordy: text }"
    :style="faceDown ? {} : tint(color)"
    :disabled="!playable"
    :aria-pressed="selected || undefined"
    :aria-label="label || (faceDown ? 'Face-down card' : undefined)"
    @click="$emit('pick')"
  >
    <span v-if="!faceDown" class="face">
      <span v-if="value !== undefined" class="value">{{ value }}</span>
      <span class="art">
        <img v-if="image" :src="image" alt="" />
        <template v-else>{{ icon }}</template>
      </span>
      <span v-if="text" class="text">{{ text }}</span>
      <span v-if="title" class="title">{{ title }}</span>
    </span>
  </button>
</template>

<style scoped>
.card {
  --tint: var(--black);
  --on-tint: #fff;
  --width: var(--card-width);
  display: grid;
  flex: none;
  width: var(--width);
  min-height: calc(var(--width) * 1.4);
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
.wordy {
  --width: max(var(--card-width), 6.5rem);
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
.face {
  position: relative;
  display: flex;
  flex-direction: column;
  overflow: hidden;
  border-radius: 0.42em;
  background: radial-gradient(
    circle at 50% 48%,
    #fffdf6 22%,
    color-mix(in srgb, var(--tint) 38%, var(--paper))
  );
}
.value {
  position: absolute;
  top: 0;
  left: 0;
  min-width: 1.25em;
  padding: 0 0.25em;
  border-bottom-right-radius: 0.45em;
  background: var(--tint);
  color: var(--on-tint);
  font: 700 1.5em/1.3 var(--serif);
}
.art {
  display: grid;
  flex: 1;
  place-items: center;
  padding-top: 0.25em;
  font-size: 2.8em;
}
.art img {
  width: 100%;
}
.text {
  padding: 0.3em;
  font-size: 0.75em;
  line-height: 1.2;
}
.title {
  padding: 0.2em 0;
  background: var(--tint);
  color: var(--on-tint);
  font: 700 max(0.95em, 0.66rem) / 1.3 var(--serif);
  text-transform: capitalize;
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
