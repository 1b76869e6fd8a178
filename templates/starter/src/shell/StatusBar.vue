<script setup lang="ts">
import { computed } from 'vue'
import type { PlayerID } from '../engine'
import { Token } from '../ui/kit'
import News from './News.vue'
import type { Seat } from './seats'
import type { Sight } from './sight'

const props = defineProps<{ sight: Sight; seats: Seat[]; instead?: string }>()

const seat = (player: PlayerID) => props.seats[Number(player)]
const mover = computed(() => (props.sight.offers.length ? props.sight.me : props.sight.active[0]))

const status = computed(() => {
  const { me, offers, question, current, active } = props.sight
  if (me !== null && offers.length) {
    const { name } = seat(me)
    if (!question) return `Your turn, ${name}`
    return me === current ? `Your turn, ${name}: ${question}` : `${name}: ${question}`
  }
  if (!active.length) return 'Nobody can move: the rules have a gap here'
  const names = active.map((player) => seat(player).name)
  return `Waiting for ${new Intl.ListFormat('en').format(names)}`
})
</script>

<template>
  <div class="status" :class="{ mine: sight.offers.length }" role="status" tabindex="-1" data-focus>
    <Token v-if="mover" :color="seat(mover).color" />
    <strong :class="{ asking: instead ?? sight.question }">{{ instead ?? status }}</strong>
    <span class="when">
      <template v-if="sight.phase">{{ sight.phase }} · </template>Turn {{ sight.turn }}
    </span>
    <News :lines="sight.news" />
  </div>
</template>

<style scoped>
.status {
  --token-size: 1.15rem;
  position: sticky;
  top: 0.4rem;
  z-index: 5;
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  gap: 0 0.5rem;
  padding: 0.25rem var(--gap) 0.35rem;
  border: 1px solid var(--line);
  border-radius: var(--round);
  background: var(--night);
  outline: none;
  transition: background 0.25s;
}
.mine {
  background: var(--paper);
  color: var(--ink);
  box-shadow: var(--shadow);
}
strong {
  grid-column: 2;
}
.asking {
  font-size: 0.9rem;
  line-height: 1.2;
}
strong:not(.asking) {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.news {
  grid-column: 1 / -1;
  min-height: 1.25em;
}
.when {
  font-size: 0.8rem;
  text-transform: capitalize;
}
@media (max-width: 54rem) {
  .news {
    min-height: 2.5em;
  }
}
</style>
