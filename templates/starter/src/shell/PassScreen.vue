<script setup lang="ts">
import { Button, Note, Token } from '../ui/kit'
import type { Seat } from './seats'

defineProps<{ seat: Seat }>()
defineEmits<{ ready: [] }>()
</script>

<template>
  <section>
    <Token :color="seat.color" large />
    <div>
      <!-- Not the button: a second press of Enter must not show the next hand. -->
      <h2 tabindex="-1" data-focus>Pass the screen to {{ seat.name }}</h2>
      <Note>Everyone else, look away.</Note>
      <slot />
    </div>
    <Button data-pass @pick="$emit('ready')">I am {{ seat.name }}</Button>
  </section>
</template>
