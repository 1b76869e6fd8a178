<script setup lang="ts">
import { renderSVG } from 'uqr'
import { computed, ref } from 'vue'
import Frame from '../../../../src/shell/Frame.vue'
import SeatKind from '../../../../src/shell/SeatKind.vue'
import type { Seat } from '../../../../src/shell/seats'
import { Button, Note, Panel, Row, Token } from '../../../../src/ui/kit'
import Dialog from '../../../../src/ui/kit/Dialog.vue'
import type { DesignerMessages, DesignerState } from '../protocol'
import { useConnection } from './connection'

defineProps<{ name: string }>()

const { state, trouble, send } = useConnection<DesignerState, DesignerMessages>()
const confirming = ref(false)

const linkOf = (seat: Seat) => state.value!.links[Number(seat.id)]
const isAway = (seat: Seat) => state.value!.away.includes(seat.id)
const codeOf = (link: string) =>
  `data:image/svg+xml,${encodeURIComponent(renderSVG(link, { border: 4 }))}`

const progress = computed(() => {
  const { snag, over, moves } = state.value!
  if (snag) return 'A move broke the game. Type /design-game to have it mended.'
  if (over) return 'The game is over. Type /design-game to hear what the players said.'
  if (!moves) return 'Play begins as soon as the first player moves.'
  return `The game is under way, after ${moves} ${moves === 1 ? 'move' : 'moves'}.`
})

function askToRestart() {
  if (state.value!.moves && !state.value!.over) confirming.value = true
  else restart()
}

function restart() {
  confirming.value = false
  send('restart', { game: state.value!.game })
}
</script>

<template>
  <Frame :name="name" :notice="trouble">
    <template v-if="state" #buttons>
      <Button quiet @pick="askToRestart">New game</Button>
    </template>
    <main v-if="state">
      <Panel title="Give each player one link">
        <p>
          Let them scan their code, or send them their link. Whoever has a link sees that seat's
          hand and plays for it, so keep this page to yourself. To play, open your own seat's link.
        </p>
        <Note>{{ state.reach }}</Note>
        <p role="status">{{ progress }}</p>
      </Panel>
      <div class="seats">
        <Panel v-for="seat in state.seats" :key="seat.id">
          <h2>
            <Token :color="seat.color" /> {{ seat.name }}
            <small v-if="!seat.bot" :class="{ here: !isAway(seat) }">
              {{ isAway(seat) ? 'not connected' : 'connected' }}
            </small>
          </h2>
          <SeatKind :seat="seat" @choose="send('kind', { seat: seat.id, ...$event })" />
          <template v-if="!seat.bot">
            <img :src="codeOf(linkOf(seat))" :alt="`QR code for ${seat.name}`" />
            <a :href="linkOf(seat)" target="_blank" rel="noreferrer">{{ linkOf(seat) }}</a>
            <Button quiet @pick="send('relink', { seat: seat.id })">Replace this link</Button>
          </template>
        </Panel>
      </div>
    </main>
    <Dialog v-if="confirming" label="New game" @close="confirming = false">
      <p>A game is under way. End it for everybody, and deal again?</p>
      <Row>
        <Button quiet @pick="confirming = false">Play on</Button>
        <Button @pick="restart">Deal again</Button>
      </Row>
    </Dialog>
  </Frame>
</template>

<style scoped>
main,
.seats {
  display: grid;
  gap: var(--gap);
}
.seats {
  grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr));
}
h2 {
  display: flex;
  align-items: center;
  gap: 0.5rem;
  font: 700 1.2rem var(--serif);
}
small {
  margin-left: auto;
  color: var(--muted);
  font: 0.8rem system-ui;
  white-space: nowrap;
}
.here {
  color: var(--gold);
}
img {
  width: min(13rem, 100%);
  margin: 0 auto;
  border-radius: 0.6rem;
}
a {
  color: var(--gold);
  font-size: 0.85rem;
}
</style>
