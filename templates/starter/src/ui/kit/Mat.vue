<script setup lang="ts">
import Token from './Token.vue'
import { tint, type Color } from './colors'
import type { Figure } from './figures'

defineProps<{ seat: { name: string; color: Color }; resources: Figure[]; active?: boolean }>()
</script>

<template>
  <section class="mat" :class="{ active }" :style="tint(seat.color)" :aria-label="seat.name">
    <h2><Token :color="seat.color" /><span>{{ seat.name }}</span></h2>
    <ul>
      <li v-for="{ label, value, icon } in resources" :key="label" :title="label">
        <span v-if="icon" role="img" :aria-label="label">{{ icon }}</span>
        <strong>{{ value }}</strong>
        <small :class="{ spare: icon }" :aria-hidden="!!icon">{{ label }}</small>
      </li>
    </ul>
    <div v-if="$slots.default" class="things"><slot /></div>
  </section>
</template>

<style scoped>
.mat {
  display: grid;
  flex: 1 1 6.5rem;
  align-content: start;
  align-self: stretch;
  gap: 0.1rem;
  min-width: 0;
  padding: 0.3rem calc(var(--gap) * 0.7);
  border: 1px solid color-mix(in srgb, var(--tint) 60%, #0000);
  border-radius: 0.7rem;
  background: color-mix(in srgb, var(--tint) 20%, var(--night));
}
.active {
  box-shadow: 0 0 0 2px var(--gold);
}
h2 {
  --token-size: 0.85rem;
  display: flex;
  align-items: center;
  gap: 0.35rem;
  min-width: 0;
  font-size: 0.8rem;
}
h2 > span:last-child {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
ul,
.things {
  display: flex;
  flex-wrap: wrap;
  gap: 0 calc(var(--gap) * 0.6);
  margin: 0;
  padding: 0;
}
.things {
  gap: 0.3rem;
}
li {
  display: flex;
  align-items: baseline;
  gap: 0.15em;
  font-size: clamp(0.75rem, 2vw, 1rem);
}
strong {
  font: 700 1.3em/1.1 var(--serif);
}
small {
  color: var(--muted);
  font-size: 0.75rem;
}
@media (max-width: 40rem) {
  /* Four fit in one row. */
  .mat {
    flex-basis: 4.6rem;
  }
  .spare {
    display: none;
  }
}
</style>
