<script setup lang="ts">
import Button from './Button.vue'

defineProps<{ question?: string | null; cancellable?: boolean }>()
defineEmits<{ cancel: [] }>()
</script>

<template>
  <div v-if="question" class="prompt" role="group" :aria-label="question">
    <p aria-live="polite">{{ question }}</p>
    <!-- The key makes each question's buttons new ones, so that a bouncing thumb answers once. -->
    <div :key="question" class="answers">
      <slot />
      <Button v-if="cancellable" quiet data-no-move @pick="$emit('cancel')">Cancel</Button>
    </div>
  </div>
</template>

<style scoped>
.prompt,
.answers {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: center;
  gap: 0.3rem 0.5rem;
}
.prompt {
  position: relative; /* above the margin into which a picked card rises */
  column-gap: 1rem;
  min-height: 2.75rem;
}
p {
  color: var(--gold);
  font-weight: 700;
  line-height: 1.2;
  text-align: center;
}
.answers > :deep(.button) {
  padding-inline: 0.8rem;
}
</style>
