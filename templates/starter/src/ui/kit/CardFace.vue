<script setup lang="ts">
import { ref } from 'vue'
import CardText from './CardText.vue'
import type { Figure } from './figures'
import { vFit } from './fit'

defineProps<{
  value?: string | number
  icon?: string
  image?: string
  title?: string
  text?: string
  figures?: Figure[]
}>()

const brokenImage = ref<string>()
</script>

<template>
  <span class="face" :class="{ written: text, valued: value !== undefined }">
    <span v-if="value !== undefined" class="value">{{ value }}</span>
    <span class="art">
      <img v-if="image && image !== brokenImage" :src="image" alt="" @error="brokenImage = image" />
      <span v-else>{{ icon }}</span>
    </span>
    <span v-if="text" v-fit class="text"><CardText :text="text" /></span>
    <span v-if="figures?.length" v-fit class="figures">
      <span
        v-for="figure in figures"
        :key="figure.label"
        role="img"
        :aria-label="`${figure.label} ${figure.value}`"
      >
        <small>{{ figure.icon ?? `${figure.label} ` }}</small>{{ figure.value }}
      </span>
    </span>
    <span v-if="title" v-fit class="title"><CardText :text="title" /></span>
  </span>
</template>

<style scoped>
/* Every length is in em, so that a zoomed card is the same card, only larger. */
.face {
  position: relative;
  display: flex;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
  overflow: hidden;
  border-radius: 0.42em;
  background: radial-gradient(
    circle at 50% 48%,
    #fffdf6 22%,
    color-mix(in srgb, var(--tint) 38%, var(--paper))
  );
  text-align: center;
  overflow-wrap: normal;
}
.value {
  position: absolute;
  top: 0;
  left: 0;
  z-index: 1;
  min-width: 1.25em;
  padding: 0 0.25em;
  border-bottom-right-radius: 0.45em;
  background: var(--tint);
  color: var(--on-tint);
  font: 700 1.5em/1.3 var(--serif);
}
.art {
  position: relative;
  flex: 1;
  container-type: size;
}
.art > * {
  position: absolute;
  inset: 0;
  display: grid;
  place-content: center;
  width: 100%;
  height: 100%;
  font-size: min(2.8em, 72cqh);
  object-fit: contain;
}
.text,
.figures,
.title {
  display: flex;
  flex: none;
  overflow: hidden;
}
.text > span,
.title > span {
  margin: auto;
}
.title {
  height: max(1.65em, 1.1rem);
  background: var(--tint);
  color: var(--on-tint);
}
.title > span {
  padding: 0 0.15em;
  font: 700 calc(max(0.95em, 0.66rem) * var(--fit, 1)) / 1.15 var(--serif);
  text-transform: capitalize;
}
.figures {
  justify-content: safe center;
  align-items: center;
  height: 1.25em;
  background: color-mix(in srgb, var(--tint) 22%, var(--paper));
}
.figures > span {
  padding: 0 0.25em;
  font-size: calc(0.8em * var(--fit, 1));
  font-weight: 700;
  line-height: 1.2;
  white-space: nowrap;
}
.figures small {
  font-weight: 400;
}

/* A card with text has its name on top, and gives most of its room to the words. */
.written {
  background: color-mix(in srgb, var(--tint) 22%, var(--paper));
}
.written .title {
  order: -1;
  height: 1.5em;
}
.written.valued .title {
  padding-left: 1.8em;
}
.written .title > span {
  font-size: calc(0.8em * var(--fit, 1));
  line-height: 1.1;
  text-transform: none;
}
.written .title > span::first-letter {
  text-transform: uppercase;
}
.written .value {
  background: var(--gold);
  color: var(--ink);
  font-size: 1.15em;
}
.written .art > img {
  object-fit: cover;
}
.text {
  flex: 0 1 auto;
  min-height: 3em;
  background: var(--paper);
}
/* An icon gives way to a long text. A picture keeps a strip. */
@container (height < 0.7em) {
  .written .art > span {
    display: none;
  }
}
.written .art:has(img) {
  min-height: 1.8em;
}
.text > span {
  padding: 0.25em;
  font-size: calc(0.64em * var(--fit, 1));
  line-height: 1.17;
  white-space: pre-line;
}
</style>
