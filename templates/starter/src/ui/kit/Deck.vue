<script setup lang="ts">
import Card from './Card.vue'
import { vFit } from './fit'

defineProps<{ count: number; label?: string; playable?: boolean }>()
defineEmits<{ pick: [] }>()
</script>

<template>
  <div class="deck" :class="{ empty: !count, thick: count > 1 }">
    <Card
      face-down
      :playable="playable"
      :label="`${label ?? 'Deck'}, ${count} left`"
      @pick="$emit('pick')"
    />
    <span v-if="label" v-fit class="label" aria-hidden="true"><span>{{ label }}</span></span>
    <span class="count" aria-hidden="true">{{ count }}</span>
  </div>
</template>

<style scoped>
.deck {
  position: relative;
  flex: none;
  width: fit-content;
  border-radius: calc(var(--card-width) / 10);
}
.thick {
  box-shadow:
    2px 3px #cfc5ae,
    4px 6px #a59c88;
}
.empty {
  opacity: 0.35;
}
.label {
  position: absolute;
  inset: 7% 7% auto;
  display: flex;
  height: 26%;
  overflow: hidden;
  border-radius: 0.3rem;
  background: var(--paper);
  color: var(--ink);
  overflow-wrap: normal;
  pointer-events: none;
}
.label > span {
  margin: auto;
  font: 700 calc(0.85rem * var(--fit, 1)) / 1.1 var(--serif);
  text-align: center;
}
.count {
  position: absolute;
  bottom: 8%;
  left: 50%;
  translate: -50%;
  padding: 0 0.55em;
  border-radius: 1em;
  background: var(--paper);
  color: var(--ink);
  font-size: 0.8rem;
  font-weight: 700;
  white-space: nowrap;
  pointer-events: none;
}
</style>
