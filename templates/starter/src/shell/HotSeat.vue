<script setup lang="ts">
import type { Move } from '../engine/game'
import { Button } from '../ui/kit'
import PlayScreen from './PlayScreen.vue'
import { useHotSeat } from './play'
import type { Sitting } from './sitting'

const props = defineProps<{ sitting: Sitting; playtest?: boolean; paused?: boolean }>()
const emit = defineEmits<{ move: [move: Move]; takeBack: []; again: [] }>()

const { screen, passTo, fastBots, canTakeBack, takeScreen } = useHotSeat(props, (move) =>
  emit('move', move),
)
</script>

<template>
  <PlayScreen
    :screen="screen"
    :rules="sitting.match.rules"
    :pass-to="passTo"
    @ready="takeScreen"
    @again="emit('again')"
  >
    <slot />
    <template #result><slot name="result" /></template>
    <template #tools>
      <label v-if="sitting.seats.some((seat) => seat.bot)">
        <input v-model="fastBots" type="checkbox" data-fast-bots /> Fast bots
      </label>
      <Button v-if="playtest" quiet :playable="canTakeBack" @pick="emit('takeBack')">
        Take back a move
      </Button>
    </template>
  </PlayScreen>
</template>

<style scoped>
label {
  font-size: 0.9rem;
  color: var(--muted);
  accent-color: var(--gold);
}
</style>
