<script setup lang="ts">
import type { Look } from './cells'
import { tint } from './colors'
import { vFit } from './fit'

defineProps<{ look?: Look; name: string }>()
defineEmits<{ pick: [] }>()
</script>

<template>
  <button
    type="button"
    class="space"
    :class="{ selected: look?.selected }"
    :style="tint(look?.color)"
    :disabled="!look?.playable"
    :aria-pressed="look?.selected || undefined"
    :aria-label="look?.label ? `${name}: ${look.label}` : name"
    @click="$emit('pick')"
  >
    <span v-fit class="room"><span class="things"><slot /></span></span>
  </button>
</template>

<style scoped>
.space {
  --tint: var(--plain, #ecdcb8);
  --on-tint: var(--ink);
  position: relative;
  min-width: 0;
  min-height: 0;
  background: var(--tint);
  color: var(--on-tint);
  font-weight: 700;
  line-height: 1.2;
}
/* What stands on a space shrinks to fit it. */
.room {
  position: absolute;
  inset: var(--margin, 3%);
  display: flex;
  overflow-wrap: normal;
}
.things {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  align-items: center;
  margin: auto;
  font-size: calc(1em * var(--fit, 1));
}
.space:enabled::after,
.selected::after {
  content: '';
  position: absolute;
  inset: 16%;
  border: 3px dotted currentColor;
  border-radius: 50%;
  opacity: 0.6;
}
.space:enabled:hover {
  filter: brightness(1.1);
}
/* Drawn inside the space, since a hex clips whatever lies outside it. */
.space:focus-visible {
  outline: none;
}
.space.selected::after,
.space:focus-visible::after {
  border: 4px solid currentColor;
  opacity: 1;
}
.space:focus-visible::after {
  border-style: double;
  border-width: 6px;
}
</style>
