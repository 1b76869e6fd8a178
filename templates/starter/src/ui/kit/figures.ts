/** A named amount, such as a card's cost or a player's oil. */
export interface Figure {
  label: string
  value: string | number
  /** An emoji. Where room is short it stands in for the label. */
  icon?: string
}
