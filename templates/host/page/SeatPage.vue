<script setup lang="ts">
import { computed, onErrorCaptured, ref, watch } from 'vue'
import type { Rules } from '../../../../src/engine'
import Frame from '../../../../src/shell/Frame.vue'
import LastWords from '../../../../src/shell/LastWords.vue'
import PlayScreen from '../../../../src/shell/PlayScreen.vue'
import ReportDialog from '../../../../src/shell/ReportDialog.vue'
import Snag from '../../../../src/shell/Snag.vue'
import type { Remark } from '../../../../src/shell/report'
import type { Screen } from '../../../../src/shell/table'
import { Button, Note } from '../../../../src/ui/kit'
import type { SeatMessages, SeatState } from '../protocol'
import NameDialog from './NameDialog.vue'
import { useConnection } from './connection'
import { moveSender } from './moves'

defineProps<{ name: string; rules: Rules }>()

const { state, trouble, send } = useConnection<SeatState, SeatMessages>()
const now = () => state.value!
const seat = computed(() => now().seats[Number(now().seat)])
const naming = ref(false)
const reporting = ref(false)
const failure = ref('')
const refusal = ref('')
watch(state, () => (refusal.value = ''))

async function ask<Type extends keyof SeatMessages>(type: Type, message: SeatMessages[Type]) {
  refusal.value = (await send(type, message)).refused ?? ''
}

const screen: Screen = {
  get sight() {
    return now().sight
  },
  get seats() {
    return now().seats
  },
  play: moveSender({ state: now, isCutOff: () => !!trouble.value, send: (m) => ask('move', m) }),
}

function namesOf(players: string[]): string {
  return new Intl.ListFormat('en').format(players.map((id) => now().seats[Number(id)].name))
}

const notice = computed(() => {
  if (trouble.value || refusal.value) return trouble.value || refusal.value
  const { snag, away, sight } = now()
  if (snag) return 'A move broke the game, and was not made. The designer has the details.'
  if (seat.value.bot) return 'A bot plays this seat, and you are looking on.'
  const missed = away.filter((id) => sight.active.includes(id))
  // Not while the player is choosing, since a notice shifts the table.
  return missed.length && !sight.offers.length ? `Not connected: ${namesOf(missed)}` : ''
})

const undecided = computed(() => {
  const { seats, again } = now()
  return seats.filter(({ id, bot }) => !bot && !again.includes(id)).map(({ id }) => id)
})

// Words go to the host as they are typed, but only one message is under way at a time.
const unsent = ref<SeatMessages['words']>()
async function say(_: string, words: string) {
  const isSending = unsent.value !== undefined
  unsent.value = { game: now().game, words }
  if (isSending) return
  let sent
  while (sent !== unsent.value) {
    sent = unsent.value
    await ask('words', sent)
    await new Promise((goOn) => setTimeout(goOn, 200))
  }
  unsent.value = undefined
}

async function playAgain() {
  const { game } = now()
  if (unsent.value) await ask('words', unsent.value)
  await ask('again', { game })
}

async function report(remark: Remark): Promise<string> {
  const { refused } = await send('report', { ...remark, error: failure.value.slice(0, 2000) })
  if (refused) throw new Error(refused)
  return "Thank you. The game's designer has it."
}

onErrorCaptured((error) => void (failure.value = error.message ?? String(error)))
</script>

<template>
  <Frame
    :name="name"
    :cover="!state"
    :notice="notice"
    :urgent="Boolean(trouble || refusal || state?.snag)"
    :data-moves="state?.moves"
  >
    <template v-if="state && !seat.bot" #buttons>
      <Button quiet class="name" @pick="naming = true">You: {{ seat.name }} ✎</Button>
      <Button quiet @pick="reporting = true">Report</Button>
    </template>
    <Snag v-if="failure" :failure="failure">
      <Button @pick="failure = ''">Back to the game</Button>
    </Snag>
    <PlayScreen
      v-else-if="state"
      :key="state.game"
      :screen="screen"
      :rules="rules"
      @again="playAgain"
    >
      <slot />
      <template #result>
        <LastWords :seats="seat.bot ? [] : [seat]" :words="{ [seat.id]: state.words }" @say="say">
          <Note v-if="unsent">Sending…</Note>
          <Note v-else>Only the designer reads your words. They are saved as you type.</Note>
          <Note v-if="state.again.length" role="status">
            Another game begins when everybody wants one. Waiting for {{ namesOf(undecided) }}.
          </Note>
        </LastWords>
      </template>
    </PlayScreen>
    <NameDialog
      v-if="naming"
      :seat="seat"
      :rename="(name) => send('name', { name })"
      @close="naming = false"
    />
    <ReportDialog v-model="reporting" hosted :deliver="report" />
  </Frame>
</template>

<style scoped>
.name {
  max-width: 35%;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
