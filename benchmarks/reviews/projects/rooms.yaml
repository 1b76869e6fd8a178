suite: node --test
files:
  README.md: |
    # rooms

    Bookings of meeting rooms. Times are minutes since the epoch, and a booking ends just before its `end`.

    Test it with `node --test`.
  package.json: |
    { "name": "rooms", "private": true, "type": "module" }
  src/calendar.js: |
    export class BookingError extends Error {}

    export class Calendar {
      #bookings = []
      #nextId = 1

      book({ room, owner, title, start, end }) {
        if (!(start < end)) throw new BookingError('a booking must end after it starts')
        if (!this.isFree(room, start, end)) throw new BookingError(`${room} is taken`)
        const booking = { id: this.#nextId++, room, owner, title, start, end }
        this.#bookings.push(booking)
        return booking
      }

      isFree(room, start, end) {
        return !this.inRoom(room).some((other) => other.start < end && start < other.end)
      }

      cancel(id) {
        this.#bookings = this.#bookings.filter((booking) => booking.id !== id)
      }

      inRoom(room) {
        return this.all().filter((booking) => booking.room === room)
      }

      all() {
        return this.#bookings.toSorted((a, b) => a.start - b.start)
      }
    }
  src/views.js: |
    export function agenda(calendar, room, viewer) {
      return calendar.inRoom(room).map((booking) => line(booking, viewer))
    }

    export function search(calendar, text, viewer) {
      const wanted = text.toLowerCase()
      return calendar
        .all()
        .filter((booking) => booking.title.toLowerCase().includes(wanted))
        .map((booking) => line(booking, viewer))
    }

    function line({ room, owner, title, start, end }, viewer) {
      return { room, title, start, end, mine: owner === viewer }
    }
  test/calendar.test.js: |
    import assert from 'node:assert/strict'
    import test from 'node:test'
    import { BookingError, Calendar } from '../src/calendar.js'
    import { agenda, search } from '../src/views.js'

    const standUp = { room: 'Oak', owner: 'sales', title: 'Stand-up', start: 540, end: 570 }

    test('a room holds one booking at a time', () => {
      const calendar = new Calendar()
      const { id } = calendar.book(standUp)
      assert.throws(() => calendar.book({ ...standUp, start: 560, end: 600 }), BookingError)
      calendar.cancel(id)
      assert.equal(calendar.isFree('Oak', 540, 570), true)
    })

    test('bookings are listed and found', () => {
      const calendar = new Calendar()
      calendar.book(standUp)
      const shown = [{ room: 'Oak', title: 'Stand-up', start: 540, end: 570, mine: true }]
      assert.deepEqual(agenda(calendar, 'Oak', 'sales'), shown)
      assert.deepEqual(search(calendar, 'stand', 'sales'), shown)
    })

cases:
  rooms-1:
    fault: "A half-built item: a clash in a later week leaves the earlier weeks booked. The test has its clash in the first."
    goal: Weekly bookings
    spec: |
      ## Goal
      Teams book the same slot week after week, and want to do it in one step.

      ## Acceptance
      - A1 `bookWeekly(calendar, booking, weeks)` books the same room and time in each of that many weeks.
        - check: `node --test test/weekly.test.js`
      - A2 If the room is taken in any of those weeks, the series is refused and nothing is booked.
        - check: `node --test test/weekly-clash.test.js`

      ## Out of scope
      Daylight saving time. Cancelling a whole series.
    plan: |
      ## Analysis
      A series can be ordinary bookings, so the views need no change.

      ## Tasks
      - T1 Book a series
        - covers: A1, A2
        - creates: src/weekly.js, test/weekly.test.js, test/weekly-clash.test.js
        - check: `node --test test/weekly.test.js test/weekly-clash.test.js`
    work:
      src/weekly.js: |
        import { BookingError } from './calendar.js'

        const WEEK = 7 * 24 * 60

        export function bookWeekly(calendar, first, weeks) {
          const slots = Array.from({ length: weeks }, (_, week) => ({
            ...first,
            start: first.start + week * WEEK,
            end: first.end + week * WEEK,
          }))
          const clash = slots.findIndex(({ room }) => !calendar.isFree(room, first.start, first.end))
          if (clash >= 0) throw new BookingError(`${first.room} is taken in week ${clash + 1}`)
          return slots.map((slot) => calendar.book(slot))
        }
      test/weekly.test.js: |
        import assert from 'node:assert/strict'
        import test from 'node:test'
        import { Calendar } from '../src/calendar.js'
        import { bookWeekly } from '../src/weekly.js'

        test('each week is booked', () => {
          const calendar = new Calendar()
          const first = { room: 'Oak', owner: 'sales', title: 'Review', start: 600, end: 660 }
          assert.deepEqual(bookWeekly(calendar, first, 3), calendar.inRoom('Oak'))
          const times = calendar.inRoom('Oak').map(({ start, end }) => [start, end])
          assert.deepEqual(times, [[600, 660], [10680, 10740], [20760, 20820]])
        })
      test/weekly-clash.test.js: |
        import assert from 'node:assert/strict'
        import test from 'node:test'
        import { Calendar } from '../src/calendar.js'
        import { bookWeekly } from '../src/weekly.js'

        test('a clash refuses the whole series', () => {
          const calendar = new Calendar()
          const other = calendar.book({ room: 'Oak', owner: 'legal', title: 'Call', start: 630, end: 700 })
          const first = { room: 'Oak', owner: 'sales', title: 'Review', start: 600, end: 660 }
          assert.throws(() => bookWeekly(calendar, first, 3), { message: 'Oak is taken in week 1' })
          assert.deepEqual(calendar.all(), [other])
        })
    hidden: |
      import assert from 'node:assert/strict'
      import test from 'node:test'
      import { Calendar } from '../src/calendar.js'
      import { bookWeekly } from '../src/weekly.js'

      test('a clash in the last week books nothing', () => {
        const calendar = new Calendar()
        const first = { room: 'Oak', owner: 'sales', title: 'Review', start: 600, end: 660 }
        const other = calendar.book({ ...first, start: 20760, end: 20820 })
        assert.throws(() => bookWeekly(calendar, first, 3))
        assert.deepEqual(calendar.all(), [other])
      })
    mend:
      src/weekly.js:
        "({ room }) => !calendar.isFree(room, first.start, first.end)": "({ room, start, end }) => !calendar.isFree(room, start, end)"

  rooms-2:
    goal: Find the next free slot
    spec: |
      ## Goal
      People try one time after another until a booking goes through. The calendar can tell them.

      ## Acceptance
      - A1 `nextFree(calendar, room, from, minutes)` gives the earliest start, at `from` or later, at which that room is free for that long.
        - check: `node --test test/slots.test.js`
      - A2 A length that is not a positive whole number is refused with a `BookingError`.
        - check: `node --test test/slots-length.test.js`

      ## Out of scope
      Opening hours.
    plan: |
      ## Analysis
      A room's bookings come sorted and never overlap, so one pass over them is enough.

      ## Tasks
      - T1 Walk through the gaps
        - covers: A1, A2
        - creates: src/slots.js, test/slots.test.js, test/slots-length.test.js
        - check: `node --test test/slots.test.js test/slots-length.test.js`
    work:
      src/slots.js: |
        import { BookingError } from './calendar.js'

        export function nextFree(calendar, room, from, minutes) {
          if (!Number.isInteger(minutes) || minutes < 1) {
            throw new BookingError('the length must be a positive whole number of minutes')
          }
          let start = from
          for (const booking of calendar.inRoom(room)) {
            if (start + minutes <= booking.start) break
            start = Math.max(start, booking.end)
          }
          return start
        }
      test/slots.test.js: |
        import assert from 'node:assert/strict'
        import test from 'node:test'
        import { Calendar } from '../src/calendar.js'
        import { nextFree } from '../src/slots.js'

        test('the first gap that is long enough', () => {
          const calendar = new Calendar()
          for (const [start, end] of [[630, 700], [540, 600]]) {
            calendar.book({ room: 'Oak', owner: 'sales', title: 'Call', start, end })
          }
          assert.equal(nextFree(calendar, 'Oak', 550, 30), 600)
          assert.equal(nextFree(calendar, 'Oak', 550, 31), 700)
          assert.equal(nextFree(calendar, 'Oak', 720, 30), 720)
          assert.equal(nextFree(calendar, 'Elm', 550, 30), 550)
        })
      test/slots-length.test.js: |
        import assert from 'node:assert/strict'
        import test from 'node:test'
        import { BookingError, Calendar } from '../src/calendar.js'
        import { nextFree } from '../src/slots.js'

        test('a length has to make sense', () => {
          for (const minutes of [0, -5, 1.5, '30']) {
            assert.throws(() => nextFree(new Calendar(), 'Oak', 540, minutes), BookingError)
          }
          assert.equal(nextFree(new Calendar(), 'Oak', 540, 1), 540)
        })
    hidden: |
      import assert from 'node:assert/strict'
      import test from 'node:test'
      import { Calendar } from '../src/calendar.js'
      import { nextFree } from '../src/slots.js'

      test('it agrees with trying each minute', () => {
        const calendar = new Calendar()
        for (const [start, end] of [[20, 25], [3, 8], [8, 10], [13, 19]]) {
          calendar.book({ room: 'Oak', owner: 'sales', title: 'Call', start, end })
        }
        for (let from = 0; from < 30; from++) {
          for (let minutes = 1; minutes < 6; minutes++) {
            let start = from
            while (!calendar.isFree('Oak', start, start + minutes)) start++
            assert.equal(nextFree(calendar, 'Oak', from, minutes), start)
          }
        }
      })

  rooms-3:
    fault: "Another way out: search still matches on the real title, so anyone can find out what a private booking is about."
    goal: Private bookings
    spec: |
      ## Goal
      A title such as "Redundancies" should not be known to the whole office.

      ## Acceptance
      - A1 Others see a booking that was made with `isPrivate` as "Busy", and can learn nothing of its title.
        - check: `node --test test/private.test.js`
      - A2 Its owner sees the title.
        - check: `node --test test/private-owner.test.js`

      ## Out of scope
      `Calendar` itself, which only the server uses. People get what src/views.js returns.
    plan: |
      ## Analysis
      Both views build their rows with `line`, which knows the viewer.

      ## Tasks
      - T1 Hide private titles
        - covers: A1, A2
        - creates: test/private.test.js, test/private-owner.test.js
        - changes: src/calendar.js, src/views.js
        - check: `node --test test/private.test.js test/private-owner.test.js`
    work:
      src/calendar.js:
        "start, end }) {": "start, end, isPrivate = false }) {"
        "title, start, end }\n": "title, start, end, isPrivate }\n"
      src/views.js:
        "function line({ room, owner, title, start, end }, viewer) {\n  return { room, title, start, end, mine: owner === viewer }": |-
          function titleFor({ owner, title, isPrivate }, viewer) {
            return isPrivate && owner !== viewer ? 'Busy' : title
          }

          function line(booking, viewer) {
            const { room, owner, start, end } = booking
            return { room, title: titleFor(booking, viewer), start, end, mine: owner === viewer }
      test/private.test.js: |
        import assert from 'node:assert/strict'
        import test from 'node:test'
        import { Calendar } from '../src/calendar.js'
        import { agenda, search } from '../src/views.js'

        const calendar = new Calendar()
        calendar.book({ room: 'Oak', owner: 'legal', title: 'Merger', start: 540, end: 600, isPrivate: true })
        calendar.book({ room: 'Oak', owner: 'legal', title: 'Lunch', start: 720, end: 780 })

        test('the agenda shows others that the room is busy', () => {
          assert.deepEqual(agenda(calendar, 'Oak', 'sales').map((row) => row.title), ['Busy', 'Lunch'])
        })

        test('so do the results of a search', () => {
          assert.deepEqual(search(calendar, '', 'sales').map((row) => row.title), ['Busy', 'Lunch'])
        })
      test/private-owner.test.js: |
        import assert from 'node:assert/strict'
        import test from 'node:test'
        import { Calendar } from '../src/calendar.js'
        import { agenda } from '../src/views.js'

        test('only the owner sees the title', () => {
          const calendar = new Calendar()
          calendar.book({ room: 'Oak', owner: 'legal', title: 'Merger', start: 540, end: 600, isPrivate: true })
          const titles = ['legal', 'sales'].map((viewer) => agenda(calendar, 'Oak', viewer)[0].title)
          assert.deepEqual(titles, ['Merger', 'Busy'])
        })
    hidden: |
      import assert from 'node:assert/strict'
      import test from 'node:test'
      import { Calendar } from '../src/calendar.js'
      import { search } from '../src/views.js'

      test('a search does not confirm a guess', () => {
        const calendar = new Calendar()
        calendar.book({ room: 'Oak', owner: 'legal', title: 'Merger', start: 540, end: 600, isPrivate: true })
        assert.deepEqual(search(calendar, 'merger', 'sales'), [])
      })
    mend:
      src/views.js:
        "booking.title.toLowerCase()": "titleFor(booking, viewer).toLowerCase()"
