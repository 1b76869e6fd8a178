// Lays a map out, in units of one place's width and height, so that no two places overlap.
import { Luck } from '../../engine/luck'
import type { Place } from '../../engine/places'

export interface Point {
  x: number
  y: number
}
type Border = [number, number]

/** A phone has room for four places side by side. A wider map slides. */
const PHONE_SPAN = 3
const WIDEST_SPAN = 14
const STEPS_FOR_EACH_PLACE = 400
const MOST_STEPS = 6000

let last = { key: '', points: [] as Point[] }

/** The points begin at 0 in both directions. The same map always gives the same ones. */
export function layOut(places: readonly Place[], borders: Border[]): Point[] {
  const key = JSON.stringify([places.map(({ x, y }) => [x, y]), borders])
  if (key !== last.key) last = { key, points: asDrawn(places) ?? byNeighbours(places, borders) }
  return last.points
}

/** Stretches the places' own `x` and `y`. `undefined` if one lacks them, or two cannot be parted. */
function asDrawn(places: readonly Place[]): Point[] | undefined {
  if (!places.every(({ x, y }) => Number.isFinite(x) && Number.isFinite(y))) return undefined
  const xs = shares(places.map(({ x }) => x!))
  const ys = shares(places.map(({ y }) => y!))
  for (let width = PHONE_SPAN; width <= WIDEST_SPAN; width += 0.5) {
    let height = 2
    for (const one of xs.keys()) {
      for (let other = 0; other < one; other++) {
        const sharesAColumn = Math.abs(xs[one] - xs[other]) * width < 0.99
        if (sharesAColumn) height = Math.max(height, 1 / Math.abs(ys[one] - ys[other]))
      }
    }
    if (height <= 2 * width) return xs.map((x, index) => ({ x: x * width, y: ys[index] * height }))
  }
  return undefined
}

/** Each value's share of the way from the least to the greatest. */
function shares(values: number[]): number[] {
  const least = Math.min(...values)
  const span = Math.max(...values) - least || 1
  return values.map((value) => (value - least) / span)
}

/** Swaps places round a staggered grid, by simulated annealing, until the borders are tidy. */
function byNeighbours({ length }: readonly Place[], borders: Border[]): Point[] {
  const cells = grid(length)
  const luck = new Luck(0.5)
  const steps = borders.length ? Math.min(MOST_STEPS, length * STEPS_FOR_EACH_PLACE) : 0
  let best = cells.slice(0, length)
  let cost = untidiness(best, borders)
  let leastCost = cost
  for (let step = 0; step < steps; step++) {
    const [one, other] = [luck.below(length), luck.below(cells.length)]
    swap(cells, one, other)
    const points = cells.slice(0, length)
    const next = untidiness(points, borders)
    const heat = 4 * (1 - step / steps)
    if (luck.next() < Math.exp((cost - next) / heat)) cost = next
    else swap(cells, one, other)
    if (cost < leastCost) [best, leastCost] = [points, cost]
  }
  const left = Math.min(...best.map(({ x }) => x))
  const top = Math.min(...best.map(({ y }) => y))
  return best.map(({ x, y }) => ({ x: x - left, y: y - top }))
}

function swap(cells: Point[], one: number, other: number): void {
  ;[cells[one], cells[other]] = [cells[other], cells[one]]
}

/** Rows that are short and long in turn, with some cells to spare. */
function grid(places: number): Point[] {
  const columns = Math.max(PHONE_SPAN + 1, Math.ceil(Math.sqrt(places)))
  const cells: Point[] = []
  for (let y = 0; cells.length < places * 1.4; y++) {
    for (let x = y % 2 ? 0 : 0.5; x <= columns - 1; x++) cells.push({ x, y })
  }
  return cells
}

/** Long borders count a little, crossings more, and one that runs under a third place most. */
function untidiness(points: Point[], borders: Border[]): number {
  let cost = 0
  for (const [index, [from, to]] of borders.entries()) {
    const [a, b] = [points[from], points[to]]
    const squaredLength = (a.x - b.x) ** 2 + (a.y - b.y) ** 2
    cost += squaredLength
    if (squaredLength < 2) continue // between cells that touch, there is nothing in the way
    cost += 20 * points.filter((p) => p !== a && p !== b && liesOn(p, a, b)).length
    for (const [other, [one, two]] of borders.entries()) {
      if (other !== index && crosses(a, b, points[one], points[two])) cost += 4
    }
  }
  return cost
}

/** Its sign tells on which side of the line from `a` to `b` the point lies. */
const side = (a: Point, b: Point, p: Point) => (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x)

function crosses(a: Point, b: Point, c: Point, d: Point): boolean {
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0
}

function liesOn(p: Point, a: Point, b: Point): boolean {
  const isBetween = (p.x - a.x) * (p.x - b.x) + (p.y - a.y) * (p.y - b.y) < 0
  return isBetween && Math.abs(side(a, b, p)) < 0.45 * Math.hypot(b.x - a.x, b.y - a.y)
}
