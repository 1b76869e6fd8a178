<script lang="ts">
type Icons = Map<string, { picture?: string; text?: string }>

// didp writes that file from the sheet. A game without one has no icons.
const files = import.meta.glob<{ icons?: Icons }>('../cardPictures.ts', { eager: true })
const icons: Icons = Object.values(files)[0]?.icons ?? new Map()

// `didp print` reads a text in the same way.
const BOLD = /\*\*(\S(?:.*?\S)??)\*\*/s
const ICON = /\{([^{}]+)\}/

function spansOf(text: string) {
  return text.split(BOLD).flatMap((stretch, place) =>
    stretch.split(ICON).map((part, inner) => {
      const isBold = place % 2 === 1
      if (inner % 2 === 0) return { text: part, isBold, picture: undefined }
      const icon = icons.get(part.toLowerCase().trim().replace(/\s+/g, ' '))
      return { text: icon ? (icon.text ?? part) : `{${part}}`, isBold, picture: icon?.picture }
    }),
  )
}
</script>

<script setup lang="ts">
/** `**Now:** gain 2 {coin}` has bold words, and the icon or the number that the sheet calls coin. */
defineProps<{ text: string }>()
</script>

<template>
  <span dir="auto">
    <template v-for="(span, place) in spansOf(text)" :key="place">
      <img v-if="span.picture" :src="span.picture" :alt="span.text" />
      <b v-else-if="span.isBold">{{ span.text }}</b>
      <template v-else>{{ span.text }}</template>
    </template>
  </span>
</template>

<style scoped>
img {
  display: inline-block;
  width: 1.15em;
  height: 1.15em;
  object-fit: contain;
  vertical-align: -0.2em;
}
</style>
