<script setup lang="ts">
import { useSinglePresses } from './touches'

defineProps<{
  name: string
  /** The name stands large, as on a box. */
  cover?: boolean
  notice?: string
  /** The notice stays in sight when the page is scrolled. */
  urgent?: boolean
}>()

useSinglePresses()
</script>

<template>
  <div class="app">
    <header :class="{ cover }">
      <h1>{{ name }}</h1>
      <slot name="buttons" />
    </header>
    <p v-if="notice" class="notice" :class="{ urgent }" aria-live="polite">{{ notice }}</p>
    <slot />
  </div>
</template>

<style scoped>
.app {
  max-width: 72rem;
  margin: 0 auto;
  padding: var(--gap);
}
header {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  margin-bottom: calc(var(--gap) * 0.7);
}
header > :deep(.button) {
  flex: none;
  min-height: 2rem;
  padding: 0.2rem 0.7rem;
  font-size: 0.85rem;
}
h1 {
  flex: 1;
  min-width: 0;
  font: 700 clamp(1.2rem, 4vw, 1.9rem) / 1.1 var(--serif);
  color: var(--gold);
}
.cover {
  margin: 6vh 0 1.75rem;
  text-align: center;
}
.cover h1 {
  font-size: clamp(2.2rem, 8vw, 3.8rem);
  text-shadow: 0 4px 24px #0008;
}
.urgent {
  position: sticky;
  top: 0;
  z-index: 7;
}
.notice {
  margin-bottom: var(--gap);
  padding: 0.3rem var(--gap);
  border-radius: 0.6rem;
  background: var(--night);
  color: var(--gold);
  font-size: 0.9rem;
  text-align: center;
}
.app > :deep(.narrow) {
  max-width: 30rem;
  margin: 0 auto var(--gap);
}
</style>
