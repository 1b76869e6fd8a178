import type { Directive } from 'vue'

const STEP = 0.06
const SMALLEST = 0.25

/**
 * `v-fit` lowers the CSS variable `--fit` from 1 until nothing spills out of the element.
 * Whatever should shrink multiplies its size by that variable.
 */
export const vFit: Directive<HTMLElement> = {
  mounted: (element) => observer?.observe(element),
  // Observing again asks for one new measurement, taken with all the others after the layout.
  updated(element) {
    observer?.unobserve(element)
    observer?.observe(element)
  },
  unmounted: (element) => observer?.unobserve(element),
}

// The simulated browser that checks a table has no layout to observe.
const observer =
  typeof ResizeObserver === 'undefined'
    ? undefined
    : new ResizeObserver((entries) => {
        // Not at once: shrinking can resize an element, which an observer must not do.
        requestAnimationFrame(() => shrink(entries.map(({ target }) => target as HTMLElement)))
      })

/** All the elements take each step together, so that the browser lays out once for each step. */
function shrink(elements: HTMLElement[]): void {
  for (let fit = 1; elements.length && fit >= SMALLEST; fit -= STEP) {
    for (const element of elements) element.style.setProperty('--fit', fit.toFixed(2))
    elements = elements.filter(spills)
  }
}

function spills({ scrollWidth, clientWidth, scrollHeight, clientHeight }: HTMLElement): boolean {
  return scrollWidth > clientWidth || scrollHeight > clientHeight
}
