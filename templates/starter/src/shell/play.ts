import { computed, ref, watch, watchEffect } from 'vue'
import type { PlayerID } from '../engine'
import type { Move } from '../engine/game'
import { BOT_PAUSE_MS, botMove, botsToMove } from './bots'
import { findOffer, sightOf } from './sight'
import type { Sitting } from './sitting'
import { keep, recall } from './storage'
import type { Screen } from './table'

const FAST_BOT_PAUSE_MS = 30

interface Playing {
  readonly sitting: Sitting
  /** Holds the bots back. */
  readonly paused?: boolean
}

/** Runs a match that everybody plays at this screen: who holds it, and the bots. */
export function useHotSeat(playing: Playing, makeMove: (move: Move) => void) {
  const { sitting } = playing
  const { seats } = sitting
  const seat = (player: PlayerID) => seats[Number(player)]
  const humans = seats.filter(({ bot }) => !bot).map(({ id }) => id)

  // A sitting is not reactive, so whatever reads it does so through `current`.
  const moveCount = ref(sitting.moves.length)
  const current = () => (void moveCount.value, sitting)
  const holder = ref<PlayerID | null>(null)
  const fastBots = ref(recall('fast bots') === 'true')
  watch(fastBots, (fast) => keep('fast bots', String(fast)))

  /** The person who must move now. Whoever has the screen finishes first. */
  const wanted = computed(() => {
    const waiting = current().able.filter((id) => humans.includes(id))
    return waiting.find((id) => id === holder.value) ?? waiting[0]
  })
  const guarded = computed(() => humans.length > 1 && current().match.hasSecrets)
  const passTo = computed(() =>
    guarded.value && wanted.value && wanted.value !== holder.value ? seat(wanted.value) : null,
  )
  const me = computed(() => {
    if (humans.length === 1) return humans[0]
    if (passTo.value || current().match.outcome) return null
    return wanted.value ?? holder.value
  })
  const sight = computed(() => sightOf(current(), me.value, me.value ?? passTo.value?.id))
  const canTakeBack = computed(() => current().moves.some(({ player }) => !seat(player).bot))

  function play(move: Move) {
    if (!seat(move.player).bot) holder.value = move.player
    makeMove(move)
    moveCount.value = sitting.moves.length
  }

  // The bot moves inside an effect, so that a rule that throws reaches Vue's error handling.
  const dueBotMove = ref<() => void>()
  watchEffect((onCleanup) => {
    if (!botsToMove(current()).length || playing.paused) return
    const pause = fastBots.value ? FAST_BOT_PAUSE_MS : BOT_PAUSE_MS
    const timer = setTimeout(() => (dueBotMove.value = () => play(botMove(sitting))), pause)
    onCleanup(() => clearTimeout(timer))
  })
  watch(dueBotMove, (move) => move?.(), { flush: 'sync' })

  const screen: Screen = {
    get sight() {
      return sight.value
    },
    seats,
    play(action, choice) {
      const offer = findOffer(sight.value, action, choice)
      if (offer) play({ player: me.value!, name: offer.name, choice: offer.choice })
    },
  }
  const takeScreen = () => (holder.value = wanted.value)
  return { screen, passTo, fastBots, canTakeBack, takeScreen }
}
