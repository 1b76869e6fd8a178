export * from './actions'
export * from './elements'
export { game } from './game'
