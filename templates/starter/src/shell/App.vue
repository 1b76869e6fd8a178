<script setup lang="ts">
import { computed, onErrorCaptured, onUnmounted, ref, shallowRef, type Component } from 'vue'
import type { PlayerID, Rules } from '../engine'
import type { Move } from '../engine/game'
import { Button, Note, Panel } from '../ui/kit'
import Frame from './Frame.vue'
import HotSeat from './HotSeat.vue'
import KeptGames from './KeptGames.vue'
import LastWords from './LastWords.vue'
import ReportDialog from './ReportDialog.vue'
import SetupScreen from './SetupScreen.vue'
import SheetProblem from './SheetProblem.vue'
import Snag from './Snag.vue'
import { previewOf } from './preview'
import { keepInProject } from './project'
import { recordOf } from './record'
import { download, reportOf, type Remark } from './report'
import type { Found, Save } from './save'
import { Saves } from './saves'
import { nameOf, type Seat } from './seats'
import { Sitting } from './sitting'

const props = defineProps<{
  name: string
  game: Rules
  table: Component
  rulesVersion?: string
  /** In the designer's own playtest, a move can be taken back, and a record needs no file. */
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
const receipt = ref('')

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
  failure.value = receipt.value = ''
}

function load(next: Found) {
  found.value = next
  show('sitting' in next ? next.sitting : undefined)
}

/** The unfinished games, apart from the one that is open. */
function otherGames(): Save[] {
  const open = sitting.value
  const isOpen = ({ seed, moves }: Save) => seed === open?.seed && moves.length === moveCount.value
  return saves?.unfinished().filter((save) => !isOpen(save)) ?? []
}

function goOn(kept: Save) {
  const next = saves!.open(kept)
  if (next.kind === 'fits') sitDown(next.sitting)
  else load(next)
}

/** Whatever was asked of a tab that is behind was meant for an older position, and is dropped. */
function caughtUp(): boolean {
  if (!saves?.behind) return false
  load(saves.read())
  notice.value = 'The game went on in another tab. This one has caught up.'
  return true
}

function recordIfOver(current: Sitting) {
  return recordOf(current, { id: current.seed, rulesVersion, hosted: false })
}

function save(current: Sitting) {
  if (!saves) return
  const kept = saves.write(current)
  notice.value = kept ? '' : 'This browser is not saving the game. Keep the page open to finish it.'
  const record = recordIfOver(current)
  if (record) keepInProject('record', record.id, record)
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

function say(player: PlayerID, words: string) {
  if (caughtUp() || !sitting.value) return
  sitting.value.diary.words[player] = words
  save(sitting.value)
}

/** The save stays: once the fault is mended, that game can go on. */
function startOver() {
  failure.value = ''
  choosingSeats.value = true
}

function report(remark: Remark): string {
  const error = failure.value || undefined
  const record = recordIfOver(sitting.value!)
  const about = { game: props.name, rulesVersion, ...remark, error, record }
  return download(reportOf(sitting.value!, about))
}

function fail(error: unknown) {
  failure.value = error instanceof Error ? error.message : String(error)
}

onErrorCaptured(fail)
window.addEventListener('focus', caughtUp)
onUnmounted(() => window.removeEventListener('focus', caughtUp))

try {
  if (saves) load(saves.read())
  else show(previewOf(props.game, preview === 'end'))
} catch (error) {
  fail(error)
}
</script>

<template>
  <Frame
    :name="name"
    :cover="screen === 'setup' || screen === 'changed'"
    :notice="notice"
    :data-screen="screen"
    :data-moves="moveCount"
  >
    <template v-if="screen === 'play'" #buttons>
      <Button quiet @pick="reporting = true">Report</Button>
      <Button quiet @pick="choosingSeats = true">New game</Button>
    </template>
    <SheetProblem />
    <Snag v-if="screen === 'failure'" :failure="failure">
      <Button v-if="sitting" quiet @pick="reporting = true">Report</Button>
      <Button @pick="startOver">Start over</Button>
    </Snag>
    <SetupScreen
      v-else-if="screen === 'setup' || !sitting"
      :game="game"
      :last-seats="sitting?.seats ?? found.seats"
      :outdated="found.kind === 'unfit'"
      :can-return="!!sitting"
      @start="start"
      @return="choosingSeats = false"
    >
      <KeptGames :saves="otherGames()" :rules-version="rulesVersion" @open="goOn" />
    </SetupScreen>
    <template v-else-if="found.kind === 'changed'">
      <Panel class="narrow" title="The rules have changed">
        <p role="status">
          The rules have changed since your last move.
          <template v-if="found.samePosition">The table is as you left it.</template>
          <template v-else>Your moves are still allowed, but lead to a different table.</template>
        </p>
        <Button @pick="sitDown(sitting)">Go on with the new rules</Button>
        <Button quiet @pick="choosingSeats = true">Begin again</Button>
      </Panel>
      <KeptGames class="narrow" :saves="otherGames()" :rules-version="rulesVersion" @open="goOn" />
    </template>
    <HotSeat
      v-else
      :key="sittingCount"
      :sitting="sitting"
      :playtest="playtest"
      :paused="reporting"
      @move="play"
      @take-back="sitDown(sitting.takenBack())"
      @again="start(sitting.seats)"
    >
      <component :is="table" />
      <template #result>
        <LastWords
          :seats="sitting.seats.filter((seat) => !seat.bot)"
          :words="sitting.diary.words"
          @say="say"
        >
          <Note v-if="playtest">Your words are saved as you type.</Note>
          <Note v-else-if="receipt" role="status">{{ receipt }}</Note>
          <Button
            v-if="!playtest"
            quiet
            data-no-move
            @pick="receipt = report({ remark: '', kind: 'unsorted' })"
          >
            Save this game for the designer
          </Button>
        </LastWords>
      </template>
    </HotSeat>
    <ReportDialog v-model="reporting" :deliver="report" />
  </Frame>
</template>
