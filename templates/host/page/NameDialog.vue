<script setup lang="ts">
import { ref } from 'vue'
import { ownName, type Seat } from '../../../../src/shell/seats'
import { Button, Row } from '../../../../src/ui/kit'
import Dialog from '../../../../src/ui/kit/Dialog.vue'
import { MOST_NAME_CHARACTERS, type Answer } from '../protocol'

const props = defineProps<{ seat: Seat; rename: (name: string) => Promise<Answer> }>()
const emit = defineEmits<{ close: [] }>()

const name = ref(ownName(props.seat))
const refusal = ref<string>()

async function submit() {
  refusal.value = (await props.rename(name.value)).refused
  if (!refusal.value) emit('close')
}
</script>

<template>
  <Dialog label="Your seat" @close="emit('close')">
    <form @submit.prevent="submit">
      <label>
        Your name
        <input v-model="name" data-field :maxlength="MOST_NAME_CHARACTERS" />
      </label>
    </form>
    <p v-if="refusal" role="alert">{{ refusal }}</p>
    <Row>
      <Button quiet @pick="emit('close')">Cancel</Button>
      <Button @pick="submit">Save</Button>
    </Row>
  </Dialog>
</template>

<style scoped>
label {
  display: grid;
  gap: 0.5rem;
  font-weight: 700;
}
</style>
