<script setup lang="ts">
defineProps<{ lines: string[] }>()
</script>

<template>
  <div class="news" data-news>
    <p>{{ lines.join(' ') }}</p>
  </div>
</template>

<style scoped>
/* When there is more than fits, the reversed column shows the end: the newest move. */
.news {
  display: flex;
  flex-direction: column-reverse;
  max-height: 3.75em;
  overflow-y: auto;
  font-size: 0.8rem;
  line-height: 1.25;
  opacity: 0.85;
  scrollbar-width: none;
}
p {
  margin-bottom: auto;
}
</style>
