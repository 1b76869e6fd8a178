<script setup lang="ts">
import { reactive } from 'vue'
import type { PlayerID } from '../engine'
import { MOST_CHARACTERS } from './record'
import type { Seat } from './seats'

const props = defineProps<{ seats: Seat[]; words: Record<PlayerID, string> }>()
const emit = defineEmits<{ say: [player: PlayerID, words: string] }>()

const typed = reactive({ ...props.words })
</script>

<template>
  <section v-if="seats.length" class="last-words" aria-label="How was it?">
    <textarea
      v-for="{ id, name } in seats"
      :key="id"
      v-model="typed[id]"
      data-field
      rows="2"
      :maxlength="MOST_CHARACTERS"
      :aria-label="`A few words from ${name}`"
      :placeholder="`${name}, how was it? A few words for the designer.`"
      @input="emit('say', id, ($event.target as HTMLTextAreaElement).value)"
    />
    <slot />
  </section>
</template>

<style scoped>
.last-words {
  display: grid;
  flex: 1 1 100%;
  gap: 0.5rem;
}
</style>
