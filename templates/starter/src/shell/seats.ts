import type { PlayerID } from '../engine'
import { COLORS, type Color } from '../ui/kit/colors'

export interface Seat {
  id: PlayerID
  name: string
  color: Color
  bot: boolean
}

export function newSeat(index: number, bot: boolean, name = ''): Seat {
  return { id: String(index), name, color: COLORS[index % COLORS.length], bot }
}

/** A seat without a name goes by its colour. */
export function nameOf({ name, color, bot }: Seat): string {
  return name.trim() || `${color[0].toUpperCase()}${color.slice(1)}${bot ? ' Bot' : ''}`
}
