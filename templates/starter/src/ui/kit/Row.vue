<template>
  <div class="row"><slot /></div>
</template>

<style scoped>
.row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: center;
  gap: var(--gap);
}
.row > :deep(.panel) {
  flex-basis: 18rem;
}
</style>
