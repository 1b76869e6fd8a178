<script setup lang="ts" generic="Region extends { name: string; icon?: string; note?: string }">
import type { Look } from './cells'
import { tint } from './colors'
import { vFit } from './fit'

defineProps<{ regions: readonly Region[]; look?: (region: Region, index: number) => Look }>()
defineEmits<{ pick: [region: Region, index: number] }>()
defineSlots<{ default?(props: { region: Region; index: number }): unknown }>()
</script>

<template>
  <div class="regions">
    <template v-for="(region, index) in regions" :key="region.name">
      <button
        type="button"
        class="region"
        :style="tint(look?.(region, index).color)"
        :disabled="!look?.(region, index).playable"
        :aria-pressed="look?.(region, index).selected || undefined"
        :aria-label="
          [region.name, region.note, look?.(region, index).label].filter(Boolean).join(', ')
        "
        @click="$emit('pick', region, index)"
      >
        <span v-fit class="name"><span>{{ region.name }}</span></span>
        <span v-if="region.icon || region.note" class="note">
          {{ region.icon }} {{ region.note }}
        </span>
        <span class="pieces"><slot :region="region" :index="index" /></span>
      </button>
    </template>
  </div>
</template>

<style scoped>
.regions {
  --token-size: clamp(1.2rem, 2.6vw, 1.75rem);
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(clamp(3.8rem, 11vw, 7rem), 1fr));
  gap: calc(var(--gap) * 0.75);
  font-size: clamp(0.75rem, 1.6vw, 1rem);
}
.region {
  --tint: #6b4a2e;
  --on-tint: #fff;
  display: flex;
  flex-direction: column;
  overflow: hidden;
  border-radius: 0.6rem;
  background: color-mix(in srgb, var(--tint) 18%, var(--paper));
  color: var(--ink);
  box-shadow: var(--shadow);
}
.region:enabled {
  box-shadow: 0 0 0 2px var(--gold);
}
.region[aria-pressed] {
  box-shadow: 0 0 0 4px #fff;
}
.region > * {
  width: 100%;
}
.name {
  display: flex;
  height: 2.4em;
  overflow: hidden;
  background: var(--tint);
  color: var(--on-tint);
  overflow-wrap: normal;
}
.name > span {
  margin: auto;
  padding: 0 0.2em;
  font: 700 calc(1.05em * var(--fit, 1)) / 1.1 var(--serif);
}
.note {
  padding: 0.15em 0.1em 0;
  font-size: 0.85em;
  line-height: 1.3;
}
.pieces {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  place-content: center;
  align-items: center;
  gap: 0.1em;
  min-height: calc(var(--token-size) + 0.5em);
  padding: 0.2em 0.1em;
}
</style>
