<script setup lang="ts">
import { computed } from 'vue'
import Token from './Token.vue'
import { tint, type Color } from './colors'

const { scores, goal = 1 } = defineProps<{
  seats: { id: string; name: string; color: Color }[]
  scores: Record<string, number>
  goal?: number
  active?: string[]
  note?: (player: string) => string
}>()

const end = computed(() => Math.max(goal, ...Object.values(scores)))
</script>

<template>
  <ul class="scores" aria-label="Scores">
    <li
      v-for="seat in seats"
      :key="seat.id"
      :class="{ active: active?.includes(seat.id) }"
      :style="{
        ...tint(seat.color),
        '--progress': `${(100 * Math.max(0, scores[seat.id])) / end}%`,
      }"
    >
      <span class="name"
        >{{ seat.name }} <small v-if="note">{{ note(seat.id) }}</small></span
      >
      <span class="track"><Token class="marker" :color="seat.color" /></span>
      <strong>{{ scores[seat.id] }}</strong>
    </li>
  </ul>
</template>

<style scoped>
.scores {
  --token-size: 1.3rem;
  display: grid;
  grid-template-columns: fit-content(50%) 1fr auto;
  gap: 0.3rem 1.1rem;
  margin: 0;
  padding: 0;
}
li {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
  align-items: center;
}
.name {
  font-weight: 600;
}
.active .name {
  color: var(--gold);
}
small {
  margin-left: 0.25rem;
  color: var(--muted);
  font-weight: 400;
  white-space: nowrap;
}
.track {
  position: relative;
  height: 0.55rem;
  border-radius: 1rem;
  background: #0005;
}
.track::before {
  content: '';
  display: block;
  width: var(--progress);
  height: 100%;
  border-radius: inherit;
  background: var(--tint);
  transition: width 0.5s;
}
.marker {
  position: absolute;
  top: 50%;
  left: var(--progress);
  translate: -50% -50%;
  transition: left 0.5s;
}
strong {
  min-width: 2ch;
  font: 700 1.3rem var(--serif);
  text-align: right;
}
</style>
