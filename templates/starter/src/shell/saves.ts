import type { Rules } from '../engine/game'
import { markFirstShellRead, savesOfFirstShell } from './migrations'
import { keepInProject, savesInProject } from './project'
import { isOver, isSave, openSave, saveOf, type Found, type Save } from './save'
import type { Sitting } from './sitting'
import { keep, recall, storedKeys } from './storage'

export const SAVES_KEPT = 30
const PREFIX = 'saved games: '

/**
 * Keeps every unfinished game, with a save for each version of the rules that it was played on.
 * Reading changes nothing. Only the game that was played last opens by itself, and the others are
 * offered. In each list the newest comes first.
 */
export class Saves {
  private lastSeen: string | undefined
  private inProject = savesInProject().filter(isSave)

  constructor(
    private readonly name: string,
    private readonly rules: Rules,
    private readonly rulesVersion: string,
  ) {}

  /** Whether another tab has saved since this one last read or wrote. */
  get behind(): boolean {
    const own = this.ownText()
    return own !== undefined && own !== this.lastSeen
  }

  /** Returns whether the browser kept it. */
  write(sitting: Sitting): boolean {
    const save = saveOf(sitting, this.rulesVersion)
    const others = stillOpen([save, ...this.inBrowser()]).filter((other) => other !== save)
    const kept = keep(PREFIX + this.name, JSON.stringify([save, ...others].slice(0, SAVES_KEPT)))
    if (kept) markFirstShellRead(this.name)
    this.inProject = distinct([save, ...this.inProject])
    keepInProject('save', `${save.seed}-${save.rulesVersion}`, save)
    this.lastSeen = this.ownText()
    return kept
  }

  /** The game that was played last, if that was in this browser and under this name. */
  read(): Found {
    this.lastSeen = this.ownText()
    const [newest] = this.underOwnName()
    if (!newest) return { kind: recall(PREFIX + this.name) === null ? 'none' : 'unfit' }
    const wentOnElsewhere = this.inProject.some((save) => timeOf(save) > timeOf(newest))
    return wentOnElsewhere ? { kind: 'none' } : this.open(newest)
  }

  open(save: Save): Found {
    return openSave(save, this.rules, this.rulesVersion)
  }

  /** Each unfinished game as it was left, and its saves that fit these rules or got further. */
  unfinished(): Save[] {
    const all = [...this.inBrowser(), ...this.inProject].sort((a, b) => timeOf(b) - timeOf(a))
    return stillOpen(all).filter((save) => {
      const newest = newestOfItsGame(save, all)
      const gotFurther = save.moves.length > newest.moves.length
      return save === newest || gotFurther || save.rulesVersion === this.rulesVersion
    })
  }

  private inBrowser(): Save[] {
    const own = this.underOwnName()
    return own.length ? own : this.underAnEarlierName()
  }

  private underOwnName(): Save[] {
    return [...listAt(PREFIX + this.name), ...savesOfFirstShell(this.name).filter(isSave)]
  }

  /** Saves under another name are this game's if one of them leads to the same table here. */
  private underAnEarlierName(): Save[] {
    const isOurs = (save: Save) => {
      const found = this.open(save)
      return found.kind === 'fits' || (found.kind === 'changed' && found.samePosition)
    }
    const keys = storedKeys().filter((key) => key.startsWith(PREFIX))
    return keys.map(listAt).flatMap((saves) => (saves.some(isOurs) ? saves : []))
  }

  private ownText(): string | undefined {
    const saves = listAt(PREFIX + this.name)
    return JSON.stringify(saves.find((save) => save.rulesVersion === this.rulesVersion))
  }
}

const timeOf = (save: Save) => save.savedAt ?? 0

function listAt(key: string): Save[] {
  try {
    return [JSON.parse(recall(key) ?? '[]')].flat().filter(isSave)
  } catch {
    return []
  }
}

function newestOfItsGame({ seed }: Save, saves: Save[]): Save {
  return saves.find((other) => other.seed === seed)!
}

/** Without those that a newer save of the same game and version has replaced. */
function distinct(saves: Save[]): Save[] {
  const keys = saves.map(({ seed, rulesVersion }) => `${seed} ${rulesVersion}`)
  return saves.filter((_, index) => keys.indexOf(keys[index]) === index)
}

function stillOpen(saves: Save[]): Save[] {
  return distinct(saves).filter(
    (save) => save.moves.length && !isOver(newestOfItsGame(save, saves)),
  )
}
