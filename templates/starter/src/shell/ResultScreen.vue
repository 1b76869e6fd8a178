<script setup lang="ts">
import { computed } from 'vue'
import type { Outcome } from '../engine'
import { Button, Note } from '../ui/kit'
import FinalScores from './FinalScores.vue'
import News from './News.vue'
import type { Seat } from './seats'

const props = defineProps<{
  outcome: Outcome
  seats: Seat[]
  news: string[]
  wantsAnother?: boolean
}>()
defineEmits<{ again: [] }>()

const winners = computed(() =>
  props.outcome.winners.map((player) => props.seats[Number(player)].name),
)
const result = computed(() => {
  if (props.outcome.draw) return { icon: '🤝', headline: 'It is a draw' }
  if (!winners.value.length) return { icon: '🌙', headline: 'Nobody wins' }
  const names = new Intl.ListFormat('en').format(winners.value)
  const headline = winners.value.length > 1 ? `${names} share the victory` : `${names} wins!`
  return { icon: '🏆', headline }
})
</script>

<template>
  <section data-result>
    <span class="cup" aria-hidden="true">{{ result.icon }}</span>
    <div>
      <h2 tabindex="-1" data-focus>{{ result.headline }}</h2>
      <Note v-if="outcome.reason">{{ outcome.reason }}</Note>
      <News :lines="news" />
    </div>
    <FinalScores v-if="outcome.scores" :outcome="outcome" :seats="seats" />
    <slot />
    <Button data-again :playable="!wantsAnother" @pick="$emit('again')">
      {{ wantsAnother ? 'You are ready' : 'Play again' }}
    </Button>
  </section>
</template>

<style scoped>
.cup {
  font-size: 3rem;
  line-height: 1;
}
</style>
