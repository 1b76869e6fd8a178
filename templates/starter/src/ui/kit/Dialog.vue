<script setup lang="ts">
import { onBeforeUnmount, onMounted, ref } from 'vue'

defineProps<{ label: string }>()
defineEmits<{ close: [] }>()

const dialog = ref<HTMLDialogElement>()
// The simulated browser that checks a table may have no dialogs.
onMounted(() => dialog.value?.showModal?.())
// Closing gives the keyboard back to the control that opened it.
onBeforeUnmount(() => dialog.value?.close?.())
</script>

<template>
  <dialog ref="dialog" :aria-label="label" @close="$emit('close')"><slot /></dialog>
</template>

<style scoped>
dialog[open] {
  display: grid;
  gap: 0.75rem;
  width: 24rem;
  padding: 1rem;
  border: 1px solid var(--line);
  border-radius: var(--round);
  background: var(--night);
  color: var(--paper);
  box-shadow: var(--shadow);
}
dialog::backdrop {
  background: #000a;
}
</style>
