<script setup lang="ts">
import type { Component } from 'vue'
import type { Rules } from '../../../../src/engine'
import DesignerPage from './DesignerPage.vue'
import SeatPage from './SeatPage.vue'

// The game's main.ts gives this what it gives the shell's own App.
defineOptions({ inheritAttrs: false })
defineProps<{ name: string; game: Rules; table: Component }>()

const isDesigner = window.location.pathname.startsWith('/host/')
</script>

<template>
  <DesignerPage v-if="isDesigner" :name="name" />
  <SeatPage v-else :name="name" :rules="game"><component :is="table" /></SeatPage>
</template>
