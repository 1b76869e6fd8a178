// The game under way. Whatever changes it is on the disk when the call returns.
import type { PlayerID } from '../../../src/engine'
import type { Move } from '../../../src/engine/game'
import { BOT_PAUSE_MS, botMove, botsToMove } from '../../../src/shell/bots'
import { recordOf } from '../../../src/shell/record'
import { reportOf, type Remark } from '../../../src/shell/report'
import { saveOf } from '../../../src/shell/save'
import { sightOf } from '../../../src/shell/sight'
import { Sitting } from '../../../src/shell/sitting'
import { messageOf } from '../runner/protocol'
import * as store from './store'

export class HostedGame {
  id: string
  sitting: Sitting
  readonly keys: store.Keys
  /** Set while the last move that was tried has broken the game. The bots then wait. */
  snag = false
  /** Called after a bot's move. */
  onBotMove = () => {}
  private readonly errors = new Set<string>()
  private botTimer: NodeJS.Timeout | undefined

  constructor(
    opening: store.Opening,
    private readonly about: { game: string; rulesVersion: string },
  ) {
    this.id = opening.id
    this.sitting = opening.sitting
    this.keys = opening.keys
    if (opening.opened === 'replaced') store.setAside()
    this.save()
  }

  get over(): boolean {
    return this.sitting.match.outcome !== undefined
  }

  /** A move that throws, or that cannot be shown or saved, is not made. */
  play(chooseMove: () => Move): void {
    const { sitting } = this
    const before = [...sitting.moves]
    try {
      sitting.play(chooseMove())
      for (const player of [null, ...sitting.match.players]) sightOf(sitting, player)
      this.snag = false
      this.save()
    } catch (error) {
      const { seats, seed, diary, match } = sitting
      this.sitting = new Sitting(match.rules, seats, seed, before, diary)
      this.snag = true
      this.reportOnce(sitting, messageOf(error))
    }
  }

  /** Begins another game with the same seats. */
  restart(): void {
    const { match, seats, moves } = this.sitting
    if (moves.length && !this.over) store.setAside()
    this.sitting = new Sitting(match.rules, seats, store.newKey())
    this.id = store.newId()
    this.snag = false
    this.save()
  }

  report(player: PlayerID, remark: Remark, error?: string): void {
    const by = this.sitting.seats[Number(player)].name
    store.writeReport(reportOf(this.sitting, { ...this.about, ...remark, error, by }))
  }

  /** Also lets a bot move, if one is due. */
  save(): void {
    const { id, keys, sitting } = this
    const { rulesVersion } = this.about
    const record = recordOf(sitting, { id, rulesVersion, hosted: true })
    if (record) store.writeRecord(record)
    store.writeGame({ format: 1, id, keys, save: saveOf(sitting, rulesVersion) })
    this.botTimer ??= setTimeout(() => this.playForBot(), BOT_PAUSE_MS)
  }

  private playForBot(): void {
    this.botTimer = undefined
    if (this.snag || !botsToMove(this.sitting).length) return
    this.play(() => botMove(this.sitting))
    this.onBotMove()
  }

  private reportOnce(broken: Sitting, error: string): void {
    if (this.errors.has(error)) return
    this.errors.add(error)
    console.error(error)
    try {
      store.writeReport(reportOf(broken, { ...this.about, remark: '', kind: 'fix', error }))
    } catch (unwritten) {
      console.error(unwritten) // the disk may be what failed
    }
  }
}
