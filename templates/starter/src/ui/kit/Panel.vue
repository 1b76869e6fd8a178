<script setup lang="ts">
defineProps<{ title?: string; hint?: string; role?: 'alert' }>()
</script>

<template>
  <section class="panel" :role="role" :aria-label="title">
    <header v-if="title">
      <h2>{{ title }}</h2>
      <span v-if="hint">{{ hint }}</span>
    </header>
    <slot />
  </section>
</template>

<style scoped>
.panel {
  display: flex;
  flex: 1 1 auto;
  flex-direction: column;
  align-self: stretch;
  gap: calc(var(--gap) * 0.75);
  min-width: 0;
  padding: var(--gap);
  border: 1px solid var(--line);
  border-radius: var(--round);
  background: #06181e55;
}
header {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  justify-content: space-between;
  gap: 0 1rem;
}
h2 {
  color: var(--gold);
  font-size: 0.78rem;
  letter-spacing: 0.12em;
  text-transform: uppercase;
}
span {
  color: var(--muted);
  font-size: 0.85rem;
}
</style>
