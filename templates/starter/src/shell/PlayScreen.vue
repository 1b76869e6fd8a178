<script setup lang="ts">
import { computed, onMounted, provide, ref, watch } from 'vue'
import type { Move } from '../engine/game'
import { Button, Panel, Token } from '../ui/kit'
import HowToPlay from './HowToPlay.vue'
import News from './News.vue'
import PassScreen from './PassScreen.vue'
import ResultScreen from './ResultScreen.vue'
import { usePlay } from './play'
import type { Sitting } from './sitting'
import { TABLE } from './table'

const props = defineProps<{
  sitting: Sitting
  howToPlay: string[]
  playtest?: boolean
  paused?: boolean
}>()
const emit = defineEmits<{ move: [move: Move]; takeBack: []; again: [] }>()

const {
  table,
  myMoves,
  turn,
  log,
  news,
  outcome,
  passTo,
  fastBots,
  canTakeBack,
  named,
  play,
  takeScreen,
} = usePlay(props, (move) => emit('move', move))
provide(TABLE, table)

const status = computed(() => {
  if (table.me !== null && myMoves.value.length) return `Your turn, ${table.seat(table.me).name}`
  if (!table.active.length) return 'Nobody can move: the rules have a gap here'
  const names = table.active.map((player) => table.seat(player).name)
  return `Waiting for ${new Intl.ListFormat('en').format(names)}`
})
const mover = computed(() => (myMoves.value.length ? table.me : table.active[0]))

// A move often removes the control that made it; the keyboard then starts again from the top.
const main = ref<HTMLElement>()
function keepFocus() {
  const focused = document.activeElement
  const lost = !focused || focused === document.body || focused.matches(':disabled')
  const interrupted = passTo.value || outcome.value
  if (!lost && !interrupted) return
  main.value?.querySelector<HTMLElement>('[data-focus]')?.focus({ preventScroll: !interrupted })
}
onMounted(keepFocus)
watch([myMoves, passTo, outcome], keepFocus, { flush: 'post' })
</script>

<template>
  <div class="play">
    <main ref="main">
      <ResultScreen
        v-if="outcome"
        class="banner"
        :outcome="outcome"
        :seats="table.seats"
        :reason="named(outcome.reason ?? '')"
        @again="emit('again')"
      >
        <News :lines="news" />
      </ResultScreen>
      <PassScreen
        v-else-if="passTo"
        :key="passTo.id"
        class="banner"
        :seat="passTo"
        @ready="takeScreen"
      >
        <News :lines="news" />
      </PassScreen>
      <div
        v-else
        class="status"
        :class="{ mine: myMoves.length }"
        role="status"
        tabindex="-1"
        data-focus
      >
        <Token v-if="mover" :color="table.seat(mover).color" />
        <strong>{{ status }}</strong>
        <span class="when">
          <template v-if="table.phase">{{ table.phase }} · </template>Turn {{ turn }}
        </span>
        <News :lines="news" />
      </div>
      <!-- The key clears what the last player had selected. -->
      <div :key="table.me ?? 'onlooker'" class="table" data-table><slot /></div>
    </main>
    <aside>
      <Panel title="Log" hint="Numbered by turn">
        <div class="log" role="log" aria-label="Log" tabindex="0">
          <p
            v-for="(line, age) in log.toReversed()"
            :key="log.length - age"
            :data-turn="line.turn || ''"
          >
            {{ line.text }}
          </p>
          <p v-if="!log.length">The game begins.</p>
        </div>
        <label v-if="table.seats.some((seat) => seat.bot)">
          <input v-model="fastBots" type="checkbox" data-fast-bots /> Fast bots
        </label>
        <Button v-if="playtest" quiet :playable="canTakeBack" @pick="emit('takeBack')">
          Take back a move
        </Button>
      </Panel>
      <Panel>
        <details>
          <summary>How to play</summary>
          <HowToPlay :lines="howToPlay" />
        </details>
        <details>
          <summary>All my moves</summary>
          <div class="moves" data-all-moves>
            <Button
              v-for="(move, index) in myMoves"
              :key="index"
              quiet
              :data-move="move.name"
              @pick="play(move)"
            >
              {{ named(move.label()) }}
            </Button>
          </div>
        </details>
      </Panel>
    </aside>
  </div>
</template>

<style scoped>
.play {
  --news-lines: 1;
  display: grid;
  grid-template-columns: minmax(0, 1fr) 18rem;
  align-items: start;
  gap: var(--gap);
}
main,
aside,
.table {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: var(--gap);
}
.status {
  --token-size: 1.15rem;
  position: sticky;
  top: 0.4rem;
  z-index: 5;
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  gap: 0 0.5rem;
  padding: 0.25rem var(--gap) 0.35rem;
  border: 1px solid var(--line);
  border-radius: var(--round);
  background: var(--night);
  outline: none;
  transition: background 0.25s;
}
.status.mine {
  background: var(--paper);
  color: var(--ink);
  box-shadow: var(--shadow);
}
/* The bar keeps its height, so that the table never moves under a thumb. */
.status strong {
  grid-column: 2;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.status .news {
  grid-column: 1 / -1;
  height: calc(var(--news-lines) * 1.25em);
}
.when {
  font-size: 0.8rem;
  text-transform: capitalize;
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
label {
  font-size: 0.9rem;
  color: var(--muted);
  accent-color: var(--gold);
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
    --news-lines: 2;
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
