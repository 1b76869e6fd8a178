<script setup lang="ts">
import Space from './Space.vue'
import type { Look } from './cells'

type Square = { row: number; column: number }

defineProps<{
  rows: number
  columns: number
  checkered?: boolean
  look?: (square: Square) => Look
}>()
defineEmits<{ pick: [square: Square] }>()
defineSlots<{ default?(square: Square): unknown }>()
</script>

<template>
  <div class="board" :style="{ '--columns': columns }">
    <template v-for="(_, row) in rows" :key="row">
      <Space
        v-for="(_, column) in columns"
        :key="column"
        class="square"
        :class="{ dark: checkered && (row + column) % 2 }"
        :name="`Row ${row + 1}, column ${column + 1}`"
        :look="look?.({ row, column })"
        @pick="$emit('pick', { row, column })"
      >
        <slot :row="row" :column="column" />
      </Space>
    </template>
  </div>
</template>

<style scoped>
.board {
  --token-size: calc(55cqw / var(--columns));
  container-type: inline-size;
  display: grid;
  grid-template-columns: repeat(var(--columns), 1fr);
  gap: 2px;
  width: min(100%, var(--columns) * 5rem, 36rem);
  margin: 0 auto;
  padding: 0.5rem;
  border-radius: 0.7rem;
  background: #6b4a2e;
  box-shadow: var(--shadow);
}
.square {
  aspect-ratio: 1;
  border-radius: 3px;
  font-size: calc(40cqw / var(--columns));
}
.dark {
  --plain: #c9a574;
}
</style>
