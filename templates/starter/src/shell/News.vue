<script setup lang="ts">
import { onBeforeUpdate, useTemplateRef } from 'vue'

defineProps<{ lines: string[] }>()

// It grows with the news and never shrinks, so that a player's own move does not shift the table.
const box = useTemplateRef('box')
onBeforeUpdate(() => {
  if (box.value) box.value.style.minHeight = `${box.value.offsetHeight}px`
})
</script>

<template>
  <div ref="box" class="news" data-news>
    <p>{{ lines.join(' ') }}</p>
  </div>
</template>

<style scoped>
.news {
  max-height: 30vh;
  overflow-y: auto;
  font-size: 0.8rem;
  line-height: 1.25;
  opacity: 0.85;
}
</style>
