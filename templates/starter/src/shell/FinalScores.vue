<script setup lang="ts">
import { computed } from 'vue'
import type { Outcome } from '../engine'
import { Token } from '../ui/kit'
import type { Seat } from './seats'

const props = defineProps<{ outcome: Outcome; seats: Seat[] }>()

const parts = computed(() => [
  ...new Set(Object.values(props.outcome.parts ?? {}).flatMap(Object.keys)),
])
// Winners come first whatever their score, since in some games the lowest wins.
const rows = computed(() => {
  const { winners, scores = {} } = props.outcome
  return props.seats
    .filter(({ id }) => id in scores)
    .map((seat) => ({ seat, total: scores[seat.id], won: winners.includes(seat.id) }))
    .sort((a, b) => Number(b.won) - Number(a.won) || b.total - a.total)
})
</script>

<template>
  <figure>
    <table aria-label="Final scores">
      <thead>
        <tr>
          <td />
          <th v-for="part in parts" :key="part" scope="col">{{ part }}</th>
          <th scope="col">Total</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ seat, total, won } in rows" :key="seat.id" :class="{ won }">
          <th scope="row"><Token :color="seat.color" /> {{ seat.name }}</th>
          <td v-for="part in parts" :key="part">{{ outcome.parts?.[seat.id]?.[part] ?? 0 }}</td>
          <td class="total">{{ total }}</td>
        </tr>
      </tbody>
    </table>
  </figure>
</template>

<style scoped>
figure {
  --token-size: 0.95rem;
  flex: 1 1 100%;
  min-width: 0;
  margin: 0;
  overflow-x: auto;
}
table {
  width: 100%;
  border-collapse: collapse;
  overflow-wrap: normal;
}
th,
td {
  padding: 0.35rem 0 0.35rem 0.6rem;
  border-bottom: 1px solid var(--line);
  text-align: right;
}
thead th {
  color: var(--muted);
  font-size: 0.8rem;
  font-weight: 400;
}
tbody th {
  padding-left: 0;
  font-size: 0.9rem;
  text-align: left;
}
.token {
  vertical-align: middle;
}
.total {
  font: 700 1.3rem var(--serif);
}
.won {
  color: var(--gold);
}
</style>
