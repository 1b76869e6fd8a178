<script setup lang="ts">
import Space from './Space.vue'
import type { Look } from './cells'

const { columns = 6 } = defineProps<{
  length: number
  columns?: number
  look?: (space: number) => Look
}>()
defineEmits<{ pick: [space: number] }>()
defineSlots<{ default?(props: { space: number }): unknown }>()

// The path winds: every second row runs from right to left.
function place(space: number) {
  const [row, step] = [Math.floor(space / columns), space % columns]
  return { gridRow: row + 1, gridColumn: row % 2 ? columns - step : step + 1 }
}
</script>

<template>
  <div class="board" :style="{ '--columns': columns }">
    <Space
      v-for="(_, space) in length"
      :key="space"
      class="step"
      :class="{ bend: (space + 1) % columns === 0 && space + 1 < length }"
      :style="place(space)"
      :name="`Space ${space}`"
      :look="look?.(space)"
      @pick="$emit('pick', space)"
    >
      <small>{{ space }}</small>
      <slot :space="space" />
    </Space>
  </div>
</template>

<style scoped>
.board {
  --token-size: calc(30cqw / var(--columns));
  container-type: inline-size;
  display: grid;
  grid-template-columns: repeat(var(--columns), 1fr);
  gap: 0.8rem 2px;
  width: min(100%, var(--columns) * 5rem);
  margin: 0 auto;
  filter: drop-shadow(0 3px 4px #0007);
}
.step {
  aspect-ratio: 1;
  border-radius: 0.4rem;
  font-size: calc(32cqw / var(--columns));
}
.bend::before {
  content: '';
  position: absolute;
  inset: 100% 25% auto;
  height: 0.8rem;
  background: var(--tint);
}
small {
  position: absolute;
  top: 0;
  left: 0.15rem;
  font-size: 0.7rem;
}
</style>
