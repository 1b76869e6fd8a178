import type { PlayerID } from '../engine'
import { COLORS, type Color } from '../ui/kit/colors'

export interface Seat {
  id: PlayerID
  name: string
  color: Color
  bot: boolean
  /** A bot that looks ahead. Other bots move at random. */
  thinks?: boolean
}

export function newSeat(index: number, bot: boolean, name = ''): Seat {
  return { id: String(index), name, color: COLORS[index % COLORS.length], bot }
}

/** A seat without a name goes by its colour. */
export function nameOf({ name, color, bot }: Seat): string {
  return name.trim() || `${color[0].toUpperCase()}${color.slice(1)}${bot ? ' Bot' : ''}`
}

/** Blank for a name that was only the colour's, so that it follows the choice of person or bot. */
export function ownName(seat: Seat): string {
  return seat.name === nameOf({ ...seat, name: '' }) ? '' : seat.name
}

/** A name that two seats would go by, whatever its capitals and spaces. */
export function sharedName(seats: Seat[]): string | undefined {
  const names = seats.map(nameOf)
  const plain = names.map((name) => name.normalize().toLowerCase().replace(/\s+/g, ' '))
  return names.find((_, index) => plain.lastIndexOf(plain[index]) !== index)
}
