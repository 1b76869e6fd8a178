/** The seats take these in order. */
export const COLORS = [
  'red',
  'blue',
  'green',
  'yellow',
  'purple',
  'orange',
  'black',
  'white',
] as const

export type Color = (typeof COLORS)[number]

/** Sets `--tint` to a colour of the theme, and `--on-tint` to one that can be read on it. */
export function tint(color: Color | undefined): Record<string, string> {
  if (!color) return {}
  const light = color === 'white' || color === 'yellow'
  return { '--tint': `var(--${color})`, '--on-tint': light ? 'var(--ink)' : '#fff' }
}
