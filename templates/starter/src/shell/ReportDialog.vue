<script setup lang="ts">
import { ref } from 'vue'
import { Button, Note, Row } from '../ui/kit'
import Dialog from '../ui/kit/Dialog.vue'
import { MOST_CHARACTERS } from './record'
import { KINDS, type Remark } from './report'

const props = defineProps<{
  /** Returns what became of the remark, or throws with the reason why it was not taken. */
  deliver: (remark: Remark) => string | Promise<string>
  hosted?: boolean
}>()
// The component stays while the dialog is closed, so that what was typed is there next time.
const open = defineModel<boolean>()

const remark = ref('')
const kind = ref<Remark['kind']>('unsorted')
const receipt = ref('')
const trouble = ref('')
const sending = ref(false)

async function submit() {
  sending.value = true
  try {
    receipt.value = await props.deliver({ remark: remark.value.trim(), kind: kind.value })
    remark.value = ''
    kind.value = 'unsorted'
  } catch (error) {
    trouble.value = (error as Error).message
  }
  sending.value = false
}

function close() {
  open.value = false
  receipt.value = trouble.value = ''
}
</script>

<template>
  <Dialog v-if="open" label="Report" @close="close">
    <template v-if="receipt">
      <p role="status">{{ receipt }}</p>
      <Button @pick="close">Done</Button>
    </template>
    <template v-else>
      <label class="words">
        What did you notice?
        <textarea
          v-model="remark"
          data-field
          rows="4"
          :maxlength="MOST_CHARACTERS"
          placeholder="On turn 5 it let me take two cards."
        />
      </label>
      <div role="radiogroup" aria-label="What kind of remark is it?">
        <label v-for="(words, value) in KINDS" :key="value" class="kind">
          <input v-model="kind" type="radio" name="kind" :value="value" /> {{ words }}
        </label>
      </div>
      <Note v-if="hosted">Your words go to the designer, with every move so far.</Note>
      <Note v-else>The file holds your words, the players' names and every move so far.</Note>
      <p v-if="trouble" role="alert">{{ trouble }}</p>
      <Row>
        <Button quiet @pick="close">Cancel</Button>
        <Button :playable="!sending" @pick="submit">{{ hosted ? 'Send' : 'Save the file' }}</Button>
      </Row>
    </template>
  </Dialog>
</template>

<style scoped>
.words {
  display: grid;
  gap: 0.5rem;
  font-weight: 700;
}
.kind {
  display: block;
  padding: 0.3rem 0;
  accent-color: var(--gold);
}
</style>
