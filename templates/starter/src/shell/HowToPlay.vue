<script setup lang="ts">
defineProps<{ lines: string[] }>()
</script>

<template>
  <ul>
    <li v-for="line in lines" :key="line">{{ line }}</li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  gap: 0.5rem;
  margin: 0;
  padding-left: 1.1rem;
}
li::marker {
  color: var(--gold);
}
</style>
