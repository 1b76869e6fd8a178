<script setup lang="ts">
defineProps<{ label: string; value?: string | number }>()
</script>

<template>
  <div class="stat">
    <strong
      ><slot>{{ value }}</slot></strong
    >
    <span>{{ label }}</span>
  </div>
</template>

<style scoped>
.stat {
  display: grid;
  justify-items: center;
  gap: 0.3rem;
  padding: 0 0.5rem;
}
strong {
  display: grid;
  place-items: center;
  min-height: 3.25rem;
  font: 700 1.7rem var(--serif);
}
span {
  color: var(--muted);
  font-size: 0.8rem;
}
</style>
