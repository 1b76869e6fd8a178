<script setup lang="ts">
import { computed } from 'vue'
import { tint, type Color } from './colors'

const { value, label = 'Die' } = defineProps<{
  value: number | string | null
  color?: Color
  playable?: boolean
  selected?: boolean
  label?: string
}>()
defineEmits<{ pick: [] }>()

// Places on a grid of three by three, for the faces from one to six.
const PIPS = [[5], [3, 7], [3, 5, 7], [1, 3, 7, 9], [1, 3, 5, 7, 9], [1, 3, 4, 6, 7, 9]]
const pips = computed(() => (typeof value === 'number' ? PIPS[value - 1] : undefined))
</script>

<template>
  <button
    type="button"
    class="die"
    :class="{ selected, pips }"
    :style="tint(color)"
    :disabled="!playable"
    :aria-pressed="selected || undefined"
    :aria-label="`${label}: ${value ?? 'not rolled'}`"
    @click="$emit('pick')"
  >
    <template v-if="pips">
      <i v-for="place in 9" :key="place" :class="{ pip: pips.includes(place) }" />
    </template>
    <template v-else>{{ value ?? '?' }}</template>
  </button>
</template>

<style scoped>
.die {
  --tint: var(--paper);
  --on-tint: var(--ink);
  display: grid;
  flex: none;
  place-items: center;
  width: 3.25rem;
  height: 3.25rem;
  padding: 0.45rem;
  border-radius: 0.7rem;
  background: var(--tint);
  color: var(--on-tint);
  font: 700 1.4rem/1 var(--serif);
  box-shadow:
    inset 0 -4px #0002,
    var(--shadow);
  animation: roll 0.45s ease-out;
}
.pips {
  grid-template: repeat(3, 1fr) / repeat(3, 1fr);
}
.pip {
  width: 0.58rem;
  height: 0.58rem;
  border-radius: 50%;
  background: currentColor;
}
.die:enabled {
  box-shadow:
    0 0 0 3px var(--gold),
    var(--shadow);
}
.die.selected {
  translate: 0 -0.5rem;
  box-shadow:
    0 0 0 4px #fff,
    var(--shadow);
}
@keyframes roll {
  from {
    rotate: -200deg;
    scale: 0.5;
  }
}
</style>
