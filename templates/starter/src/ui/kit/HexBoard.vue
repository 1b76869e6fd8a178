<script setup lang="ts" generic="Hex extends { q: number; r: number }">
import { computed } from 'vue'
import Space from './Space.vue'
import type { Look } from './cells'

const props = defineProps<{ hexes: readonly Hex[]; look?: (hex: Hex) => Look }>()
defineEmits<{ pick: [hex: Hex] }>()
defineSlots<{ default?(props: { hex: Hex }): unknown }>()

// Axial coordinates, points up. Lengths are in widths of one hex.
const HEIGHT = 2 / Math.sqrt(3)
const xOf = ({ q, r }: Hex) => q + r / 2
const yOf = ({ r }: Hex) => r * HEIGHT * 0.75

const box = computed(() => {
  const [xs, ys] = [props.hexes.map(xOf), props.hexes.map(yOf)]
  const [left, top] = [Math.min(...xs), Math.min(...ys)]
  return { left, top, width: Math.max(...xs) - left + 1, height: Math.max(...ys) - top + HEIGHT }
})

function place(hex: Hex) {
  const { left, top, width, height } = box.value
  return {
    left: `${((xOf(hex) - left) / width) * 100}%`,
    top: `${((yOf(hex) - top) / height) * 100}%`,
    width: `${100 / width}%`,
    height: `${(100 * HEIGHT) / height}%`,
  }
}
</script>

<template>
  <div class="board" :style="{ '--columns': box.width, aspectRatio: box.width / box.height }">
    <Space
      v-for="hex in hexes"
      :key="`${hex.q},${hex.r}`"
      class="hex"
      :style="place(hex)"
      :name="`Hex ${hex.q}, ${hex.r}`"
      :look="look?.(hex)"
      @pick="$emit('pick', hex)"
    >
      <slot :hex="hex" />
    </Space>
  </div>
</template>

<style scoped>
.board {
  --token-size: calc(50cqw / var(--columns));
  container-type: inline-size;
  position: relative;
  width: min(100%, var(--columns) * 5rem, 36rem);
  margin: 0 auto;
  filter: drop-shadow(0 4px 5px #0007);
}
.board .hex {
  --margin: 18% 8%;
  position: absolute;
  scale: 0.95;
  clip-path: polygon(50% 0, 100% 25%, 100% 75%, 50% 100%, 0 75%, 0 25%);
  font-size: calc(38cqw / var(--columns));
}
.board .hex::after {
  inset: 19% 14%;
}
</style>
