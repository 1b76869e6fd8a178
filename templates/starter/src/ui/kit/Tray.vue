<script setup lang="ts">
const { label = 'Your hand' } = defineProps<{ label?: string }>()
</script>

<template>
  <section class="tray" :aria-label="label"><slot /></section>
</template>

<style>
/* What the keyboard moves to must not end up behind the tray, or the bar at the top. */
:root:has(.tray) {
  scroll-padding: 6rem 0 40vh;
}
</style>

<style scoped>
.tray {
  position: sticky;
  bottom: 0;
  z-index: 4;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.8rem;
  max-height: 55vh;
  padding: calc(var(--gap) * 0.75) var(--gap);
  overflow: hidden auto;
  border: 1px solid var(--line);
  border-radius: var(--round);
  background: var(--night);
  box-shadow: 0 -4px 14px #0006;
}
.tray:has(> .hand:first-child) {
  padding-top: 0.9rem; /* a picked card rises */
}
main:has([data-result]) .tray {
  position: static;
}
/* The hand keeps to one line, which slides sideways. */
.tray > :deep(.hand) {
  flex-wrap: nowrap;
  justify-content: safe center;
  margin: -0.9rem calc(var(--gap) * -1) -0.5rem;
  padding: 0.9rem var(--gap) 0.5rem;
  overflow: auto hidden;
  box-sizing: content-box;
}
</style>
