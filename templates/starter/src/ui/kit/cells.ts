import type { Color } from './colors'

/** How one space of a board looks. */
export interface Look {
  color?: Color
  playable?: boolean
  selected?: boolean
  /** What a screen reader says. Name what stands on the space. */
  label?: string
}
