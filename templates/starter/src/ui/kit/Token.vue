<script setup lang="ts">
import { tint, type Color } from './colors'

defineProps<{ color: Color; square?: boolean; large?: boolean; label?: string }>()
</script>

<template>
  <span
    class="token"
    :class="{ square, large }"
    :style="tint(color)"
    :role="label && 'img'"
    :aria-label="label"
  >
    <slot />
  </span>
</template>

<style scoped>
.token {
  --size: calc(var(--token-size, 1.75rem) * var(--fit, 1));
  display: inline-grid;
  flex: none;
  place-items: center;
  width: var(--size);
  height: var(--size);
  border: 2px solid #fffd;
  border-radius: 50%;
  background: radial-gradient(circle at 35% 28%, #fff5, #0000 60%), var(--tint);
  color: var(--on-tint);
  font-size: calc(var(--size) * 0.48);
  font-weight: 700;
  line-height: 1;
  white-space: nowrap;
  box-shadow:
    inset 0 -2px 2px #0003,
    0 2px 4px #0006;
}
.square {
  border-radius: 22%;
}
.large {
  --size: calc(3.25rem * var(--fit, 1));
}
</style>
