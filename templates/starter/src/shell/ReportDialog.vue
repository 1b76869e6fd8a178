<script setup lang="ts">
import { ref } from 'vue'
import { Button, Note, Row } from '../ui/kit'
import Dialog from '../ui/kit/Dialog.vue'

/** `save` returns the name of the file. */
defineProps<{ save: (remark: string) => string }>()
defineEmits<{ close: [] }>()

const remark = ref('')
const savedAs = ref('')
</script>

<template>
  <Dialog label="Report" @close="$emit('close')">
    <template v-if="savedAs">
      <p role="status">
        Look for <strong>{{ savedAs }}</strong> in your downloads, and send it to the game's
        designer.
      </p>
      <Button @pick="$emit('close')">Done</Button>
    </template>
    <template v-else>
      <label>
        What did you notice?
        <textarea
          v-model="remark"
          rows="4"
          maxlength="2000"
          placeholder="On turn 5 it let me take two cards."
        />
      </label>
      <Note>The file holds your words, the players' names and every move so far.</Note>
      <Row>
        <Button quiet @pick="$emit('close')">Cancel</Button>
        <Button @pick="savedAs = save(remark.trim())">Save the file</Button>
      </Row>
    </template>
  </Dialog>
</template>

<style scoped>
label {
  display: grid;
  gap: 0.5rem;
  font-weight: 700;
}
textarea {
  padding: 0.6rem 0.75rem;
  border: 1px solid var(--line);
  border-radius: 0.6rem;
  background: #0004;
  color: inherit;
  font: inherit;
  font-weight: 400;
  resize: vertical;
}
</style>
