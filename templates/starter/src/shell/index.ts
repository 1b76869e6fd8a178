// All that a game's table needs from the shell.
export { useTable, type Table } from './table'
export type { Seat } from './seats'
