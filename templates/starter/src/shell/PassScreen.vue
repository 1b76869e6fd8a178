<script setup lang="ts">
import { nextTick, onMounted, ref, useTemplateRef } from 'vue'
import { Button, Note, Token } from '../ui/kit'
import type { Seat } from './seats'
import { lastPress } from './touches'

const CLEARANCE_PX = 60

defineProps<{ seat: Seat }>()
defineEmits<{ ready: [] }>()

// The button moves to the far edge of the screen if it would lie under the last player's thumb.
const banner = useTemplateRef('banner')
const edge = ref<'top' | 'bottom'>()
onMounted(async () => {
  await nextTick() // by then the page has scrolled to the banner
  const button = banner.value?.querySelector('[data-pass]')?.getBoundingClientRect()
  const thumb = lastPress()
  if (!button || !thumb) return
  const across = Math.max(button.left - thumb.clientX, thumb.clientX - button.right)
  const down = Math.max(button.top - thumb.clientY, thumb.clientY - button.bottom)
  if (Math.max(across, down) > CLEARANCE_PX) return
  edge.value = thumb.clientY < window.innerHeight / 2 ? 'bottom' : 'top'
})
</script>

<template>
  <section ref="banner">
    <Token :color="seat.color" large />
    <div>
      <!-- Not the button: a second press of Enter must not show the next hand. -->
      <h2 tabindex="-1" data-focus>Pass the screen to {{ seat.name }}</h2>
      <Note>Everyone else, look away.</Note>
      <slot />
    </div>
    <Button data-pass :class="edge" @pick="$emit('ready')">I am {{ seat.name }}</Button>
  </section>
</template>

<style scoped>
/* While a scale is animated, a fixed button would be placed within the banner. */
section.banner {
  animation: none;
}
.top,
.bottom {
  position: fixed;
  z-index: 6;
  inset-inline: 1rem;
  max-width: 30rem;
  margin-inline: auto;
  box-shadow: 0 0 0 0.5rem var(--night);
}
.top {
  top: 1rem;
}
.bottom {
  bottom: 1rem;
}
</style>
