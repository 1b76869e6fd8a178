<script setup lang="ts">
defineProps<{ role?: 'status' }>()
</script>

<template>
  <p class="note" :role="role"><slot /></p>
</template>

<style scoped>
.note {
  color: var(--muted);
  font-size: 0.95rem;
}
</style>
