<script setup lang="ts">
import Card from './Card.vue'

const { faceDown = 0, empty = 'No cards' } = defineProps<{ faceDown?: number; empty?: string }>()
</script>

<template>
  <div class="hand" :data-empty="empty">
    <slot />
    <Card v-for="index in faceDown" :key="index" face-down />
  </div>
</template>

<style scoped>
.hand {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: center;
  gap: 0.7rem calc(var(--gap) * 0.85);
  min-height: calc(max(var(--card-width), var(--least-card-width, 0px)) * 1.4);
}
.hand:empty::before {
  content: attr(data-empty);
  color: var(--muted);
}
.hand:not(:has(.wordy-card)) > :deep(:first-child:nth-last-child(n + 3):nth-last-child(-n + 5)) {
  rotate: -3deg;
  margin-top: 0.5rem;
}
.hand:not(:has(.wordy-card)) > :deep(:last-child:nth-child(n + 3):nth-child(-n + 5)) {
  rotate: 3deg;
  margin-top: 0.5rem;
}
</style>
