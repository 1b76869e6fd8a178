import { onMounted, onUnmounted } from 'vue'

/** A thumb may bounce several times: each soon after the last, and not for long. */
const BOUNCE_MS = 700
const ALL_BOUNCES_MS = 1500
const THUMB_PX = 40

/** The screen as it was when a press counted. */
interface Counted {
  press: PointerEvent
  turn: string | undefined
  moves: string | undefined
  /** What could be pressed, and what it said. */
  labels: Map<Element, string>
}

let press: PointerEvent | undefined

export const lastPress = () => press

/**
 * Drops a quick second press that lands on something which the first has brought up: the next
 * player's hand, another card in the same place, or "Play again". On a control that is still what
 * it was, such as a counter's plus, every press counts.
 */
export function useSinglePresses(): void {
  let counted: Counted | undefined
  let pressBefore: PointerEvent | undefined

  function onPointerDown(event: PointerEvent) {
    pressBefore = press
    press = event
  }

  function onClick(click: MouseEvent) {
    const byPointer = click.isTrusted && click.detail > 0
    // One press on a label clicks both the label and its field.
    if (!byPointer || !press || press === counted?.press) return
    // For a mouse, the system knows what its owner means by a double click.
    const mayBounce = press.pointerType !== 'mouse' || click.detail > 1
    const target = click.target as Element
    const control = target.closest('button') ?? target
    const bounced = mayBounce && counted && isBounce(counted.press, pressBefore!, press)
    if (bounced && !isUnchanged(control, counted!)) {
      click.preventDefault()
      click.stopPropagation()
    } else {
      const controls = [control, ...document.querySelectorAll('button:enabled')]
      const labels = new Map(controls.map((each) => [each, labelOf(each)]))
      counted = { press, labels, ...progress() }
    }
  }

  onMounted(() => {
    window.addEventListener('pointerdown', onPointerDown, true)
    window.addEventListener('click', onClick, true)
  })
  onUnmounted(() => {
    window.removeEventListener('pointerdown', onPointerDown, true)
    window.removeEventListener('click', onClick, true)
  })
}

function isBounce(first: PointerEvent, before: PointerEvent, now: PointerEvent): boolean {
  const distance = Math.hypot(now.clientX - first.clientX, now.clientY - first.clientY)
  const isSoon = now.timeStamp - before.timeStamp < BOUNCE_MS
  return isSoon && now.timeStamp - first.timeStamp < ALL_BOUNCES_MS && distance < THUMB_PX
}

function isUnchanged(control: Element, then: Counted): boolean {
  const { turn, moves } = progress()
  if (!then.labels.has(control) || turn !== then.turn) return false
  return moves === then.moves || labelOf(control) === then.labels.get(control)
}

function labelOf(control: Element): string {
  return `${control.getAttribute('aria-label')} ${control.textContent}`
}

function progress() {
  return {
    turn: document.querySelector<HTMLElement>('[data-present-turn]')?.dataset.presentTurn,
    moves: document.querySelector<HTMLElement>('[data-moves]')?.dataset.moves,
  }
}
