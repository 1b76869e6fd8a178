<script setup lang="ts" generic="Site extends Place">
import { computed } from 'vue'
import { bordersOf, type Place } from '../../engine/places'
import type { Look } from './cells'
import { tint } from './colors'
import { vFit } from './fit'
import { layOut } from './layout'

const props = defineProps<{
  places: readonly Site[]
  look?: (place: Site, index: number) => Look
  note?: (place: Site) => string
}>()
defineEmits<{ pick: [place: Site, index: number] }>()
defineSlots<{ default?(props: { place: Site; index: number }): unknown }>()

const borders = computed(() => bordersOf(props.places))
const points = computed(() => layOut(props.places, borders.value))
const columns = computed(() => 1 + Math.max(0, ...points.value.map(({ x }) => x)))
const rows = computed(() => 1 + Math.max(0, ...points.value.map(({ y }) => y)))
const centres = computed(() =>
  points.value.map(({ x, y }) => ({
    left: `${(100 * (x + 0.5)) / columns.value}%`,
    top: `${(100 * (y + 0.5)) / rows.value}%`,
  })),
)

function line(from: number, to: number) {
  const [a, b] = [centres.value[from], centres.value[to]]
  return { x1: a.left, y1: a.top, x2: b.left, y2: b.top }
}
const roads = computed(() => borders.value.map(([from, to]) => line(from, to)))
// Land is a broad stroke along each road, and a dot under each place.
const land = computed(() => [...roads.value, ...props.places.map((_, at) => line(at, at))])

function describe(place: Site, index: number): string {
  const pairs = borders.value.filter((pair) => pair.includes(index))
  const names = pairs.map(([one, other]) => props.places[one === index ? other : one].name)
  const next = names.length ? `next to ${names.join(', ')}` : ''
  const parts = [place.name, props.note?.(place), props.look?.(place, index).label, next]
  return parts.filter(Boolean).join(', ')
}
</script>

<template>
  <div class="sea">
    <div class="map" :style="{ '--columns': columns, '--rows': rows }">
      <svg aria-hidden="true">
        <g v-for="layer in ['surf', 'shore', 'land']" :key="layer" :class="layer">
          <line v-for="(ends, index) in land" :key="index" v-bind="ends" />
        </g>
        <line v-for="(ends, index) in roads" :key="index" class="road" v-bind="ends" />
      </svg>
      <button
        v-for="(place, index) in places"
        :key="place.name"
        type="button"
        class="place"
        :style="{ ...centres[index], ...tint(look?.(place, index).color) }"
        :disabled="!look?.(place, index).playable"
        :aria-pressed="look?.(place, index).selected || undefined"
        :aria-label="describe(place, index)"
        @click="$emit('pick', place, index)"
      >
        <span v-fit class="name"><span>{{ place.name }}</span></span>
        <span v-fit class="pieces"><slot :place="place" :index="index" /></span>
        <span v-if="note?.(place)" class="note">{{ note(place) }}</span>
      </button>
    </div>
  </div>
</template>

<style scoped>
.sea {
  padding: 1.1em 0.4em;
  overflow: auto hidden;
  border: 1px solid var(--line);
  border-radius: var(--round);
  background: radial-gradient(#2f86a0, #1b5873);
  font-size: clamp(0.75rem, 1.5vw, 1.05rem);
}
.map {
  position: relative;
  min-width: calc(var(--columns) * 6.4em);
  max-width: calc(var(--columns) * 11em);
  height: calc(var(--rows) * 5.6em);
  margin: 0 auto;
}
svg {
  position: absolute;
  width: 100%;
  height: 100%;
  overflow: visible;
  stroke-linecap: round;
}
.surf {
  opacity: 0.12;
  stroke: #fff;
  stroke-width: 8.2em;
}
.shore {
  stroke: #e9d9a6;
  stroke-width: 7em;
}
.land {
  stroke: #a9bf7c;
  stroke-width: 6.3em;
}
.road {
  stroke: #5c4023;
  stroke-width: 0.28em;
}
.place {
  --tint: #6b4a2e;
  --on-tint: #fff;
  position: absolute;
  display: grid;
  grid-template: 1.65em 1.95em / minmax(0, 1fr);
  width: 5.5em;
  translate: -50% -50%;
  border-radius: 0.55em;
  background: color-mix(in srgb, var(--tint) 12%, var(--paper));
  color: var(--ink);
  box-shadow: 0 2px 5px #0007;
}
.place:enabled {
  box-shadow:
    0 0 0 3px var(--gold),
    0 0 0 5px var(--night);
}
/* While a place is to be picked, the others step back. */
.map:has(.place:enabled) .place:disabled {
  filter: saturate(0.5) brightness(0.72);
}
.place[aria-pressed] {
  box-shadow:
    0 0 0 4px #fff,
    0 0 0 6px var(--night);
}
.name {
  display: flex;
  overflow: hidden;
  border-radius: 0.55em 0.55em 0 0;
  background: var(--tint);
  color: var(--on-tint);
  overflow-wrap: normal;
}
.name > span {
  margin: auto;
  padding: 0 0.2em;
  font: 700 calc(1em * var(--fit, 1)) / 1.1 var(--serif);
}
.pieces {
  --token-size: 1.15rem;
  display: flex;
  flex-wrap: wrap;
  place-content: safe center;
  align-items: center;
  gap: 1px;
  overflow: hidden;
}
.note {
  position: absolute;
  top: -0.95em;
  right: -0.55em;
  padding: 0 0.4em;
  border-radius: 1em;
  background: var(--night);
  color: var(--gold);
  font-size: 0.85em;
  font-weight: 700;
  line-height: 1.4;
  white-space: nowrap;
}
@media (min-width: 54rem) {
  .pieces {
    --token-size: 1.5rem;
  }
}
</style>
