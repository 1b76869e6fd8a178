<script setup lang="ts">
import { Button, Panel } from '../ui/kit'
import { UNKNOWN_VERSION, type Save } from './save'
import { SAVES_KEPT } from './saves'

const props = defineProps<{ saves: Save[]; rulesVersion: string }>()
defineEmits<{ open: [save: Save] }>()

function describe({ seats, moves, savedAt, rulesVersion }: Save): string {
  const parts = [
    new Intl.ListFormat('en').format(seats.map(({ name }) => String(name))),
    moves.length === 1 ? '1 move' : `${moves.length} moves`,
  ]
  if (savedAt) {
    parts.push(new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' }))
  }
  if (![props.rulesVersion, UNKNOWN_VERSION].includes(rulesVersion)) parts.push('other rules')
  return parts.join(' · ')
}
</script>

<template>
  <Panel v-if="saves.length" title="Unfinished games" :hint="`Up to ${SAVES_KEPT} are kept`">
    <div class="games">
      <Button v-for="(save, index) in saves" :key="index" quiet @pick="$emit('open', save)">
        Go on: {{ describe(save) }}
      </Button>
    </div>
  </Panel>
</template>

<style scoped>
.games {
  display: grid;
  grid-auto-rows: max-content;
  gap: 0.4rem;
  max-height: 11rem;
  overflow-y: auto;
}
</style>
