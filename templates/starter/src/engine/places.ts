/** A place on a map, as the rules write it or as a row of a sheet has it. */
export interface Place {
  name: string
  /** Their names: a list, or text such as "Harbour, Mill". One of two neighbours may say it. */
  neighbours?: string | readonly string[] | null
  /** Where it lies, in any unit. `y` grows downwards. */
  x?: number | null
  y?: number | null
}

const plain = (name: string) => String(name).normalize().trim().toLowerCase()

/** Each pair of neighbours once, by their positions in `places`. Throws at an unknown name. */
export function bordersOf(places: readonly Place[]): [number, number][] {
  const names = places.map(({ name }) => plain(name))
  const borders = new Map<string, [number, number]>()
  for (const [index, place] of places.entries()) {
    for (const neighbour of namedBy(place)) {
      const other = names.indexOf(plain(neighbour))
      if (other < 0) {
        throw new Error(`${place.name} has the neighbour "${neighbour}", which is no place.`)
      }
      const pair: [number, number] = [Math.min(index, other), Math.max(index, other)]
      if (other !== index) borders.set(pair.join(), pair)
    }
  }
  return [...borders.values()]
}

/** The names of the places that lie next to the one called `name`. */
export function neighboursOf(places: readonly Place[], name: string): string[] {
  const index = places.findIndex((place) => plain(place.name) === plain(name))
  if (index < 0) throw new Error(`There is no place called "${name}".`)
  return bordersOf(places)
    .filter((pair) => pair.includes(index))
    .map(([one, other]) => places[one === index ? other : one].name)
}

function namedBy({ neighbours }: Place): string[] {
  const names = Array.isArray(neighbours) ? neighbours : String(neighbours ?? '').split(/[,;\n、，]/)
  return names.map((name) => String(name).trim()).filter(Boolean)
}
