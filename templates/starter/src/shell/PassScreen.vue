<script setup lang="ts">
import { Button, Note, Token } from '../ui/kit'
import type { Seat } from './seats'

defineProps<{ seat: Seat }>()
defineEmits<{ ready: [] }>()
</script>

<template>
  <section class="pass">
    <Token :color="seat.color" large />
    <div>
      <h2>Pass the screen to {{ seat.name }}</h2>
      <Note>Everyone else, look away.</Note>
    </div>
    <Button data-focus @pick="$emit('ready')">I am {{ seat.name }}</Button>
  </section>
</template>
