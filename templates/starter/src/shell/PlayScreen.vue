<script setup lang="ts">
import { computed, onMounted, provide, ref, watch } from 'vue'
import type { Rules } from '../engine'
import { Button, Panel } from '../ui/kit'
import HowToPlay from './HowToPlay.vue'
import News from './News.vue'
import PassScreen from './PassScreen.vue'
import ResultScreen from './ResultScreen.vue'
import StatusBar from './StatusBar.vue'
import type { Seat } from './seats'
import { TABLE, tableOf, type Screen } from './table'

const props = defineProps<{
  screen: Screen
  rules: Rules
  passTo?: Seat | null
  /** Said in place of whose turn it is. */
  status?: string
  /** The player has asked for another game, and it has not begun yet. */
  wantsAnother?: boolean
}>()
const emit = defineEmits<{ ready: []; again: [] }>()

provide(TABLE, tableOf(props.screen, props.rules))
const sight = computed(() => props.screen.sight)

const main = ref<HTMLElement>()
const banner = computed(() => (sight.value.outcome ? 'result' : props.passTo?.id))

function focusHeading(scroll: boolean) {
  main.value?.querySelector<HTMLElement>('[data-focus]')?.focus({ preventScroll: !scroll })
}

function showBanner() {
  if (banner.value) focusHeading(true)
}

// A move often removes the control that made it; the keyboard then starts again from the top.
function keepFocus() {
  const focused = document.activeElement
  if (!focused || focused === document.body || focused.matches(':disabled')) focusHeading(false)
}

onMounted(showBanner)
onMounted(keepFocus)
watch(banner, showBanner, { flush: 'post' })
watch(sight, keepFocus, { flush: 'post' })
</script>

<template>
  <div class="play" :data-present-turn="sight.turn">
    <main ref="main">
      <ResultScreen
        v-if="sight.outcome"
        class="banner"
        :outcome="sight.outcome"
        :seats="screen.seats"
        :news="sight.news"
        :wants-another="wantsAnother"
        @again="emit('again')"
      >
        <slot name="result" />
      </ResultScreen>
      <PassScreen
        v-else-if="passTo"
        :key="passTo.id"
        class="banner"
        :seat="passTo"
        @ready="emit('ready')"
      >
        <News :lines="sight.news" />
      </PassScreen>
      <StatusBar v-else :sight="sight" :seats="screen.seats" :instead="status" />
      <!-- The key clears what the last player had selected. -->
      <div :key="sight.me ?? 'onlooker'" class="table" data-table><slot /></div>
    </main>
    <aside>
      <Panel title="Log" hint="Numbered by turn">
        <div class="log" role="log" aria-label="Log" tabindex="0">
          <p
            v-for="(line, age) in sight.log.toReversed()"
            :key="sight.log.length - age"
            :data-turn="line.turn || ''"
          >
            {{ line.text }}
          </p>
          <p v-if="!sight.log.length">The game begins.</p>
        </div>
        <slot name="tools" />
      </Panel>
      <Panel>
        <details>
          <summary>How to play</summary>
          <HowToPlay :lines="rules.howToPlay" />
        </details>
        <details>
          <summary>All my moves</summary>
          <div class="moves" data-all-moves>
            <Button
              v-for="(offer, index) in sight.offers"
              :key="index"
              quiet
              :data-move="offer.name"
              @pick="screen.play(offer.action, offer.choice)"
            >
              {{ offer.label }}
            </Button>
          </div>
        </details>
      </Panel>
    </aside>
  </div>
</template>

<style scoped>
.play {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 18rem;
  align-items: start;
  gap: var(--gap);
}
/* Not a grid, in which the bar and a tray could stick only within their own rows. */
main,
aside,
.table {
  display: flex;
  flex-direction: column;
  gap: var(--gap);
}
.table > :deep(*) {
  flex: none;
}
.banner {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 1rem;
  padding: 1.5rem;
  border: 2px solid var(--gold);
  border-radius: var(--round);
  background: var(--night);
  box-shadow: var(--shadow);
  animation: arrive 0.3s;
}
.banner > :deep(div) {
  flex: 1 1 10rem;
}
.banner :deep(h2) {
  font: 700 1.6rem var(--serif);
  outline: none;
}
.log {
  padding-bottom: 0.75rem;
  max-height: 20rem;
  overflow-y: auto;
  font-size: 0.9rem;
  color: var(--muted);
}
.log:not(:focus-visible) {
  mask-image: linear-gradient(to top, #0000, #000 1.25rem);
}
.log p {
  padding: 0.4rem 0;
  border-bottom: 1px solid var(--line);
}
.log p[data-turn] {
  display: grid;
  grid-template-columns: minmax(1.7rem, auto) 1fr;
}
.log p[data-turn]::before {
  content: attr(data-turn);
  color: var(--gold);
  font-weight: 600;
  font-variant-numeric: tabular-nums;
}
.log p:first-child {
  color: var(--paper);
  font-weight: 600;
}
summary {
  padding: 0.25rem 0;
  font-weight: 600;
  cursor: pointer;
}
details[open] summary {
  margin-bottom: 0.5rem;
}
.moves {
  display: grid;
  gap: 0.4rem;
  max-height: 20rem;
  padding: 0.3rem;
  overflow-y: auto;
}
@media (max-width: 54rem) {
  .play {
    grid-template-columns: minmax(0, 1fr);
  }
  main,
  .table {
    gap: calc(var(--gap) * 0.75);
  }
  .log {
    max-height: 10rem;
  }
  .banner {
    padding: 1rem;
  }
  .banner > :deep(button) {
    flex-basis: 100%;
  }
}
</style>
