<script setup lang="ts">
import { computed } from 'vue'
import { Button, Note } from '../ui/kit'

const props = defineProps<{ winners: string[]; draw?: boolean; reason: string }>()
defineEmits<{ again: [] }>()

const headline = computed(() => {
  if (props.draw) return 'It is a draw'
  if (!props.winners.length) return 'Nobody wins'
  const names = new Intl.ListFormat('en').format(props.winners)
  return props.winners.length > 1 ? `${names} share the victory` : `${names} wins!`
})
</script>

<template>
  <section>
    <span class="cup" aria-hidden="true">{{ draw ? '🤝' : winners.length ? '🏆' : '🌙' }}</span>
    <div>
      <h2 tabindex="-1" data-focus>{{ headline }}</h2>
      <Note v-if="reason">{{ reason }}</Note>
    </div>
    <Button @pick="$emit('again')">Play again</Button>
  </section>
</template>

<style scoped>
.cup {
  font-size: 3rem;
  line-height: 1;
}
</style>
