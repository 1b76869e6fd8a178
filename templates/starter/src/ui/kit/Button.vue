<script setup lang="ts">
const { playable = true } = defineProps<{ playable?: boolean; quiet?: boolean }>()
defineEmits<{ pick: [] }>()
</script>

<template>
  <button
    type="button"
    class="button"
    :class="{ quiet }"
    :disabled="!playable"
    @click="$emit('pick')"
  >
    <slot />
  </button>
</template>

<style scoped>
.button {
  min-height: 2.75rem;
  padding: 0.4rem 1.2rem;
  border-radius: 0.7rem;
  background: var(--gold);
  color: var(--ink);
  font-weight: 700;
  box-shadow: inset 0 -3px #0003;
  transition: filter 0.15s;
}
.quiet {
  background: #ffffff12;
  color: var(--paper);
  font-weight: 500;
  box-shadow: inset 0 0 0 1px var(--line);
}
.button:enabled:hover {
  filter: brightness(1.12);
}
.quiet:enabled:hover {
  background: #ffffff26;
}
.button:disabled {
  opacity: 0.45;
}
</style>
