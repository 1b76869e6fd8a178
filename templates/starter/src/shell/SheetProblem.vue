<script setup lang="ts">
import { ref } from 'vue'
import { Note, Panel } from '../ui/kit'

// Only a playtest has a server to ask: see followCardSheet in vite.config.ts.
const problem = ref<{ message: string; fix: string }>()
import.meta.hot?.on('sheet:problem', (news) => (problem.value = news.problem))
import.meta.hot?.send('sheet:ask')
</script>

<template>
  <Panel v-if="problem" class="problem" role="alert" title="Your card sheet could not be read">
    <p>{{ problem.message }}</p>
    <Note>{{ problem.fix }} Until then, you are playing with the cards from before.</Note>
  </Panel>
</template>

<style scoped>
.problem {
  margin-bottom: var(--gap);
}
</style>
