<script setup lang="ts">
import type { Card as CardData, Good } from '../rules'
import { Card, type Color } from './kit'

defineProps<{ card: CardData; playable?: boolean }>()
defineEmits<{ pick: [] }>()

const FACES: Record<Good, { icon: string; color: Color }> = {
  lanterns: { icon: '🏮', color: 'red' },
  tea: { icon: '🍵', color: 'green' },
  peaches: { icon: '🍑', color: 'orange' },
  fish: { icon: '🐟', color: 'blue' },
}
</script>

<template>
  <Card
    v-bind="FACES[card.good]"
    :value="card.value"
    :title="card.good"
    :playable="playable"
    @pick="$emit('pick')"
  />
</template>
