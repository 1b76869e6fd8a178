import { onMounted, onUnmounted } from 'vue'

const DOUBLE_MS = 400
const THUMB_PX = 40

/**
 * Makes a double touch, or a double click, count once. The first half often changes the screen,
 * so the second would land on something else: the next player's hand, or "Play again".
 */
export function useSinglePresses(): void {
  let press: PointerEvent | undefined
  let lastCounted: PointerEvent | undefined

  function onPointerDown(event: PointerEvent) {
    press = event
  }

  function onClick(click: MouseEvent) {
    const byPointer = click.isTrusted && click.detail > 0
    // One press on a label clicks both the label and its field.
    if (!byPointer || !press || press === lastCounted) return
    // For a mouse, the system knows what its owner means by a double click.
    const mayBeDouble = press.pointerType !== 'mouse' || click.detail > 1
    if (mayBeDouble && lastCounted && closeTogether(lastCounted, press)) {
      click.preventDefault()
      click.stopPropagation()
    } else {
      lastCounted = press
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

function closeTogether(first: PointerEvent, second: PointerEvent): boolean {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY)
  return second.timeStamp - first.timeStamp < DOUBLE_MS && distance < THUMB_PX
}
