import { computed, ref, watch, watchEffect } from 'vue'
import type { Action, PlayerID } from '../engine'
import type { Move } from '../engine/game'
import { withNames } from '../engine/say'
import { thoughtfulMove } from '../engine/thinker'
import { same } from '../engine/values'
import type { Sitting } from './sitting'
import { keep, recall } from './storage'
import type { Table } from './table'

const BOT_PAUSE_MS = 900
const FAST_BOT_PAUSE_MS = 30

const anyOf = <T>(items: T[]) => items[Math.floor(Math.random() * items.length)]

interface Playing {
  readonly sitting: Sitting
  /** Holds the bots back. */
  readonly paused?: boolean
}

/** Runs one match: who holds the screen, what they may see and do, and the bots. */
export function usePlay(playing: Playing, makeMove: (move: Move) => void) {
  const { sitting } = playing
  const { match, seats } = sitting
  const seat = (player: PlayerID) => seats[Number(player)]
  const named = (text: string) => withNames(text, (player) => seat(player)?.name ?? 'Nobody')
  const humans = seats.filter(({ bot }) => !bot).map(({ id }) => id)

  // Match is not reactive, so whatever reads it does so through `current`.
  const moveCount = ref(sitting.moves.length)
  const current = () => (void moveCount.value, match)
  const holder = ref<PlayerID | null>(null)
  const fastBots = ref(recall('fast bots') === 'true')
  watch(fastBots, (fast) => keep('fast bots', String(fast)))

  const legal = computed(() => seats.map(({ id }) => current().legalMoves(id)))
  const active = computed(() => match.players.filter((_, index) => legal.value[index].length))
  const outcome = computed(() => current().outcome)

  /** The person who must move now. Whoever has the screen finishes first. */
  const wanted = computed(() => {
    const waiting = humans.filter((id) => active.value.includes(id))
    return waiting.find((id) => id === holder.value) ?? waiting[0]
  })
  const guarded = computed(() => humans.length > 1 && current().hasSecrets)
  const passTo = computed(() =>
    guarded.value && wanted.value && wanted.value !== holder.value ? seat(wanted.value) : null,
  )
  const me = computed(() => {
    if (humans.length === 1) return humans[0]
    if (passTo.value || outcome.value) return null
    return wanted.value ?? holder.value
  })

  const myMoves = computed(() => (me.value === null ? [] : legal.value[Number(me.value)]))
  const view = computed(() => current().view(me.value))
  const history = computed(() => (current(), { moves: sitting.moves, log: sitting.log }))
  const log = computed(() =>
    history.value.log.map(({ text, privately, turn, move }) => ({
      text: named((me.value && privately?.[me.value]) || text),
      turn,
      move,
    })),
  )
  /** What has happened since the reader last moved or, if nothing has, what that move did. */
  const news = computed(() => {
    const { moves } = history.value
    const reader = me.value ?? passTo.value?.id
    const seen = reader ? moves.findLastIndex(({ player }) => player === reader) + 1 : moves.length
    const lines = log.value.filter(({ move }) => move > seen || move === moves.length)
    return lines.map(({ text }) => text)
  })
  const canTakeBack = computed(() => history.value.moves.some(({ player }) => !seat(player).bot))

  function play(move: Move) {
    if (!seat(move.player).bot) holder.value = move.player
    makeMove(move)
    moveCount.value = sitting.moves.length
  }

  function playForBot(moves: Move[]) {
    const { player } = moves[0]
    play(seat(player).thinks ? thoughtfulMove(match, player) : anyOf(moves))
  }

  // The bot moves inside an effect, so that a rule that throws reaches Vue's error handling.
  const dueBotMove = ref<() => void>()
  watchEffect((onCleanup) => {
    const bots = legal.value.filter((moves, index) => seats[index].bot && moves.length)
    if (!bots.length || playing.paused) return
    const pause = fastBots.value ? FAST_BOT_PAUSE_MS : BOT_PAUSE_MS
    const timer = setTimeout(() => (dueBotMove.value = () => playForBot(anyOf(bots))), pause)
    onCleanup(() => clearTimeout(timer))
  })
  watch(dueBotMove, (move) => move?.(), { flush: 'sync' })

  const find = (action: Action, choice: unknown) =>
    myMoves.value.find((move) => move.action === action && same(move.choice, choice))

  const table: Table<unknown> = {
    get view() {
      return view.value
    },
    get me() {
      return me.value
    },
    get active() {
      return active.value
    },
    get phase() {
      return current().ctx.phase
    },
    seats,
    seat,
    choices: <Choice>(action: Action<any, Choice>) =>
      myMoves.value.filter((move) => move.action === action).map((move) => move.choice as Choice),
    can: (action: Action, choice?: unknown) => find(action, choice) !== undefined,
    label: (action: Action, choice?: unknown) => named(find(action, choice)?.label() ?? ''),
    play(action: Action, choice?: unknown) {
      const move = find(action, choice)
      if (move) play(move)
    },
  }

  const takeScreen = () => (holder.value = wanted.value)
  const turn = computed(() => current().ctx.turn)
  return {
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
  }
}
