// All that one player may know of a game. A screen is drawn from this alone, and a host sends
// nothing else of the game to a player's device. So whatever is added here must be no secret.
import type { Outcome, PlayerID } from '../engine'
import { withNames } from '../engine/say'
import { same } from '../engine/values'
import type { Sitting } from './sitting'

const MOST_LABELS_IN_A_QUESTION = 3

/** A move that the player may make now. */
export interface Offer {
  /** Its place in the rules' `actions`. */
  action: number
  name: string
  choice?: unknown
  label: string
}

export interface Sight {
  me: PlayerID | null
  view: unknown
  offers: Offer[]
  question: string | null
  active: PlayerID[]
  /** Whose turn it is. Others may be asked to move in it. */
  current: PlayerID
  phase: string | null
  turn: number
  log: { text: string; turn: number }[]
  /** What has happened since the reader last moved or, if nothing has, what that move did. */
  news: string[]
  outcome?: Outcome
}

/** `me` is `null` for an onlooker. `reader` is whom the news is for. */
export function sightOf(sitting: Sitting, me: PlayerID | null, reader = me): Sight {
  const { match, moves } = sitting
  const lines = sitting.log.map(({ text, privately, turn, move }) => ({
    text: named(sitting, (me && privately?.[me]) || text),
    turn,
    move,
  }))
  const seen = reader ? moves.findLastIndex(({ player }) => player === reader) + 1 : moves.length
  const news = lines.filter(({ move }) => move > seen || move === moves.length)
  const offers = me === null ? [] : offersTo(sitting, me)
  return {
    me,
    view: match.view(me),
    offers,
    question: me === null ? null : questionTo(sitting, me, offers),
    active: awaited(sitting, me),
    current: match.ctx.currentPlayer,
    phase: match.ctx.phase,
    turn: match.ctx.turn,
    log: lines.map(({ text, turn }) => ({ text, turn })),
    news: news.map(({ text }) => text),
    outcome: announced(sitting),
  }
}

export function findOffer({ offers }: Sight, action: number, choice: unknown) {
  return offers.find((offer) => offer.action === action && same(offer.choice, choice))
}

function named({ seats }: Sitting, text: string): string {
  return withNames(text, (player) => seats[Number(player)]?.name ?? 'Nobody')
}

function offersTo(sitting: Sitting, player: PlayerID): Offer[] {
  return sitting.legalMoves(player).map(({ action, name, choice, label }) => ({
    action: sitting.match.rules.actions.indexOf(action),
    name,
    choice,
    label: named(sitting, label()),
  }))
}

function questionTo(sitting: Sitting, player: PlayerID, offers: Offer[]): string | null {
  const { G, ctx } = sitting.match.position
  if (!ctx.activePlayers?.[player] || !offers.length) return null
  const asked = sitting.match.rules.question({ G, ctx, player })
  if (asked) return named(sitting, asked)
  const areFew = offers.length <= MOST_LABELS_IN_A_QUESTION
  const answers = offers.map(({ label, name }) => (areFew ? label : inWords(name)))
  return `${new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(answers))}?`
}

/** "giveWay" becomes "give way". */
function inWords(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase()
}

/**
 * Whom the game waits for. Whether somebody has a legal move can tell what they hold, so another
 * player whom the rules call on counts until they have moved in this turn.
 */
function awaited(sitting: Sitting, me: PlayerID | null): PlayerID[] {
  const { able, match, moves } = sitting
  if (!able.length || !match.hasSecrets) return able
  const { activePlayers, currentPlayer, turn } = match.ctx
  const called = activePlayers ? Object.keys(activePlayers) : [currentPlayer]
  const hasMoved = (id: PlayerID) => moves.some((move) => move.turn === turn && move.player === id)
  return called.filter((id) => able.includes(id) || (id !== me && !hasMoved(id)))
}

/** The rules may end a game with any object, so only what the result shows is taken from it. */
function announced(sitting: Sitting): Outcome | undefined {
  if (!sitting.match.outcome) return undefined
  const { winners = [], draw, reason = '', scores, parts } = sitting.match.outcome
  return { winners, draw, reason: named(sitting, reason), scores, parts }
}
