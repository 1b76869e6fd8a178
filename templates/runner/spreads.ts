// boardgame.io spends much of a move on `{ ...state, more }`. Node 20 is three times slower at that
// when the spread comes first, so its code is loaded with the default prototype spelt out in front.
// The objects are the same. A Node that loads modules in another way only loses the speed.
import Module from 'node:module'

const ENGINE = /[\\/]boardgame\.io[\\/]dist[\\/]cjs[\\/](reducer|turn-order|plugin-random)-\w+\.js$/

const loader = Module.prototype as unknown as {
  _compile(code: string, file: string, ...rest: unknown[]): unknown
}
const compile = loader._compile

loader._compile = function (code, file, ...rest) {
  if (ENGINE.test(file)) code = code.replace(/\{(?=\s*\.\.\.)/g, '{ __proto__: Object.prototype,')
  return compile.call(this, code, file, ...rest)
}
