<script setup lang="ts">
import { Note, Panel, Row } from '../ui/kit'

defineProps<{ failure: string }>()
</script>

<template>
  <Panel class="narrow" role="alert" title="The game hit a snag">
    <p>This is a fault in the game, not something you did. Pass this on to whoever builds it:</p>
    <Note data-failure>{{ failure }}</Note>
    <Row><slot /></Row>
  </Panel>
</template>
