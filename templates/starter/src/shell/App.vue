<script setup lang="ts">
import { computed, onErrorCaptured, onUnmounted, ref, shallowRef, type Component } from 'vue'
import type { Rules } from '../engine'
import type { Move } from '../engine/game'
import { Button, Note, Panel, Row } from '../ui/kit'
import PlayScreen from './PlayScreen.vue'
import ReportDialog from './ReportDialog.vue'
import SetupScreen from './SetupScreen.vue'
import SheetProblem from './SheetProblem.vue'
import { previewOf } from './preview'
import { saveReport } from './report'
import { Saves, type Found } from './saves'
import { nameOf, type Seat } from './seats'
import { Sitting } from './sitting'
import { useSinglePresses } from './touches'

const props = defineProps<{
  name: string
  game: Rules
  table: Component
  rulesVersion?: string
  /** In the designer's own playtest, a move can be taken back. */
  playtest?: boolean
}>()

const rulesVersion = props.rulesVersion ?? ''
const preview = new URLSearchParams(window.location.search).get('preview')
const saves = preview === null ? new Saves(props.name, props.game, rulesVersion) : undefined

const found = shallowRef<Found>({ kind: 'none' })
const sitting = shallowRef<Sitting>()
/** Goes up with each new `sitting`, so that the play screen starts afresh. */
const sittingCount = ref(0)
const moveCount = ref(0)
const choosingSeats = ref(false)
const reporting = ref(false)
const notice = ref('')
const failure = ref('')

const screen = computed(() => {
  if (failure.value) return 'failure'
  if (choosingSeats.value || !sitting.value) return 'setup'
  return found.value.kind === 'changed' ? 'changed' : 'play'
})

function show(next: Sitting | undefined) {
  sitting.value = next
  sittingCount.value += 1
  moveCount.value = next?.moves.length ?? 0
  choosingSeats.value = false
  failure.value = ''
}

function load(from: Saves) {
  found.value = from.read()
  show('sitting' in found.value ? found.value.sitting : undefined)
}

/** Whatever was asked of a tab that is behind was meant for an older position, and is dropped. */
function caughtUp(): boolean {
  if (!saves?.behind) return false
  load(saves)
  notice.value = 'The game went on in another tab. This one has caught up.'
  return true
}

function save(current: Sitting) {
  const kept = saves?.write(current) ?? true
  notice.value = kept ? '' : 'This browser is not saving the game. Keep the page open to finish it.'
}

function sitDown(next: Sitting) {
  if (caughtUp()) return
  found.value = { kind: 'none' }
  show(next)
  save(next)
}

function start(seats: Seat[]) {
  const named = seats.map((seat) => ({ ...seat, name: nameOf(seat) }))
  sitDown(new Sitting(props.game, named, Math.random().toString(36).slice(2)))
}

function play(move: Move) {
  if (caughtUp() || !sitting.value) return
  sitting.value.play(move)
  moveCount.value += 1
  save(sitting.value)
}

/** The save stays until a new game starts: once the fault is mended, that game can go on. */
function startOver() {
  failure.value = ''
  choosingSeats.value = true
}

function report(remark: string): string {
  const error = failure.value || undefined
  return saveReport(sitting.value!, { game: props.name, rulesVersion, remark, error })
}

function fail(error: unknown) {
  failure.value = error instanceof Error ? error.message : String(error)
}

onErrorCaptured(fail)
useSinglePresses()
window.addEventListener('focus', caughtUp)
onUnmounted(() => window.removeEventListener('focus', caughtUp))

try {
  if (saves) load(saves)
  else show(previewOf(props.game, preview === 'end'))
} catch (error) {
  fail(error)
}
</script>

<template>
  <div class="app" :data-screen="screen" :data-moves="moveCount">
    <header :class="{ cover: screen === 'setup' || screen === 'changed' }">
      <h1>{{ name }}</h1>
      <template v-if="screen === 'play'">
        <Button quiet @pick="reporting = true">Report</Button>
        <Button quiet @pick="choosingSeats = true">New game</Button>
      </template>
    </header>
    <SheetProblem />
    <p v-if="notice" class="notice" aria-live="polite">{{ notice }}</p>
    <Panel v-if="screen === 'failure'" class="narrow" role="alert" title="The game hit a snag">
      <p>This is a fault in the game, not something you did. Pass this on to whoever builds it:</p>
      <Note data-failure>{{ failure }}</Note>
      <Row>
        <Button v-if="sitting" quiet @pick="reporting = true">Report</Button>
        <Button @pick="startOver">Start over</Button>
      </Row>
    </Panel>
    <SetupScreen
      v-else-if="screen === 'setup' || !sitting"
      :game="game"
      :last-seats="sitting?.seats ?? found.seats"
      :outdated="found.kind === 'unfit'"
      :can-return="!!sitting"
      @start="start"
      @return="choosingSeats = false"
    />
    <Panel v-else-if="found.kind === 'changed'" class="narrow" title="The rules have changed">
      <p role="status">
        The rules have changed since your last move.
        <template v-if="found.samePosition">The table is as you left it.</template>
        <template v-else>Your moves are still allowed, but lead to a different table.</template>
      </p>
      <Button @pick="sitDown(sitting)">Go on with the new rules</Button>
      <Button quiet @pick="choosingSeats = true">Begin again</Button>
    </Panel>
    <PlayScreen
      v-else
      :key="sittingCount"
      :sitting="sitting"
      :how-to-play="game.howToPlay"
      :playtest="playtest"
      :paused="reporting"
      @move="play"
      @take-back="sitDown(sitting.takenBack())"
      @again="start(sitting.seats)"
    >
      <component :is="table" />
    </PlayScreen>
    <ReportDialog v-if="reporting" :save="report" @close="reporting = false" />
  </div>
</template>

<style scoped>
.app {
  max-width: 72rem;
  margin: 0 auto;
  padding: var(--gap);
}
header {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  margin-bottom: calc(var(--gap) * 0.7);
}
header > .button {
  flex: none;
  min-height: 2rem;
  padding: 0.2rem 0.7rem;
  font-size: 0.85rem;
}
h1 {
  flex: 1;
  min-width: 0;
  font: 700 clamp(1.2rem, 4vw, 1.9rem) / 1.1 var(--serif);
  color: var(--gold);
}
.cover {
  margin: 6vh 0 1.75rem;
  text-align: center;
}
.cover h1 {
  font-size: clamp(2.2rem, 8vw, 3.8rem);
  text-shadow: 0 4px 24px #0008;
}
.narrow {
  max-width: 30rem;
  margin: 0 auto;
}
.notice {
  margin-bottom: var(--gap);
  color: var(--gold);
  font-size: 0.9rem;
  text-align: center;
}
</style>
