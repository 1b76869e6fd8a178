// The sheet's cards, and who took or played each. The rules need not report it: a move's label, or
// failing that its lines in the log, name the card; and at the end, cards lie under players' ids.
import { existsSync } from 'node:fs'
import type { Line } from './engine'
import { importFromGame } from './game-files'
import { RunnerError, messageOf, type Trial } from './protocol'

const ROWS = 'src/rules/cards.json'
// Scripts that are written without spaces have no edge to a word.
const PART_OF_WORD = '[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]'

type Row = { name: string; count?: number } & Record<string, unknown>

/** The rules import the same rows, so they see the cells that are changed here. */
export async function loadSheet(trials: Trial[]): Promise<Sheet> {
  const rows = existsSync(ROWS) ? await loadRows() : []
  for (const { card, column, value } of trials) {
    const row = rows.find(({ name }) => name === card)
    if (!row) throw new RunnerError('bad_arguments', `The sheet has no card "${card}".`)
    row[column] = value
  }
  return new Sheet(rows.filter(({ count }) => count !== 0).map(({ name }) => name))
}

async function loadRows(): Promise<Row[]> {
  try {
    const loaded = await importFromGame(ROWS)
    const rows = loaded?.default ?? loaded
    // A game may have a file of its own by this name, which is no sheet.
    return Array.isArray(rows) ? rows.filter((row) => typeof row?.name === 'string' && row.name) : []
  } catch (error) {
    throw new RunnerError('rules_not_loaded', `${ROWS} could not be loaded: ${messageOf(error)}`)
  }
}

export class Sheet {
  readonly names: string[]
  private readonly known: Set<unknown>
  private readonly pattern: RegExp

  constructor(names: string[]) {
    this.names = [...new Set(names)]
    this.known = new Set(names)
    // The longest first, so that "Old Baker" is not read as "Baker".
    const sorted = this.names.toSorted((a, b) => b.length - a.length)
    const any = sorted.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|')
    this.pattern = new RegExp(`(?<!${PART_OF_WORD})(?:${any})(?!${PART_OF_WORD})`, 'gu')
  }

  namedIn(text: string): string[] {
    return text.replace(/\{player \d+\}/g, '').match(this.pattern) ?? []
  }

  /** The card that `value` is, whether as a row or as a name. */
  cardOf(value: any): string | undefined {
    const name = value?.name ?? value
    return this.known.has(name) ? name : undefined
  }
}

/** Counts for one game. */
export class CardTally {
  private readonly seats = new Map<string, number[]>()

  constructor(private readonly sheet: Sheet) {}

  get record(): Record<string, number[]> {
    return Object.fromEntries(this.seats)
  }

  noteMove(seat: number, label: string, lines: Line[]): void {
    let cards = this.sheet.namedIn(label)
    if (!cards.length) {
      const own = lines.filter(({ text }) => text.includes(`{player ${seat}}`))
      cards = own.flatMap(({ text, privately }) => this.sheet.namedIn(privately?.[seat] ?? text))
    }
    for (const card of cards) this.seatsOf(card).push(seat)
  }

  /** Adds the cards that were dealt or drawn, and that no move named. */
  noteHeld(value: unknown, players: number, owner?: number): void {
    const card = this.sheet.cardOf(value)
    if (card !== undefined) {
      if (owner !== undefined && !this.seatsOf(card).includes(owner)) this.seatsOf(card).push(owner)
    } else if (typeof value === 'object' && value !== null) {
      const parts = Object.entries(value)
      const isPerPlayer =
        !Array.isArray(value) &&
        parts.length === players &&
        parts.every(([key], seat) => key === String(seat))
      for (const [key, part] of parts) {
        this.noteHeld(part, players, owner ?? (isPerPlayer ? Number(key) : undefined))
      }
    }
  }

  private seatsOf(card: string): number[] {
    if (!this.seats.has(card)) this.seats.set(card, [])
    return this.seats.get(card)!
  }
}
