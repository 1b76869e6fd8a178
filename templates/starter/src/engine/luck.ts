/** A bot's own luck, apart from the game's: a xorshift generator. */
export class Luck {
  private bits: number

  /** `seed` lies between 0 and 1. */
  constructor(seed: number) {
    this.bits = Math.imul(seed * 2 ** 32, 0x9e3779b1) || 1
  }

  next(): number {
    this.bits ^= this.bits << 13
    this.bits ^= this.bits >>> 17
    this.bits ^= this.bits << 5
    return (this.bits >>> 0) / 2 ** 32
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit)
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items]
    return items.map(() => left.splice(this.below(left.length), 1)[0])
  }

  /** Stands in for the `random` that the rules are given. */
  asRandom() {
    const Die = (sides = 6, count?: number): number | number[] =>
      count === undefined
        ? 1 + this.below(sides)
        : Array.from({ length: count }, () => 1 + this.below(sides))
    const dice = [4, 6, 8, 10, 12, 20].map((sides) => [`D${sides}`, Die.bind(null, sides)])
    const Shuffle = this.shuffled.bind(this)
    return { ...Object.fromEntries(dice), Die, Shuffle, Number: this.next.bind(this) }
  }
}
