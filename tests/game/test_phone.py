"""A game with 40 wordy cards, on a phone and under a thumb."""

import shutil
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import DESKTOP, SHORT_PHONE, chromium, fits_width, open_page
from support.node import game_folder
from support.table import SEEDED, button, hand, headline, moves_made, shared_url, start

pytestmark = pytest.mark.slow

LAMPLIGHTERS = Path(__file__).parent / "fixtures" / "lamplighters"

# Two people bid once, in secret, so the second bid is the last move.
AUCTION = {
    "src/rules/index.ts": """
import { ActivePlayers, actionsFor, defineGame, highestScore } from '../engine'
export const bid = actionsFor()({ label: 'Bid', play({ G, player }) { G[player] = 1 + +player } })
export const game = defineGame({
  minPlayers: 2, maxPlayers: 2, howToPlay: [], setup: () => ({}),
  view: (G, player) => ({ player }),
  flow: {
    moves: { bid },
    turn: { activePlayers: ActivePlayers.ALL_ONCE },
    endIf: ({ G }) => (G[0] && G[1] ? highestScore(G) : undefined),
  },
})
""",
    "src/ui/GameTable.vue": """<script setup>
import { bid, game } from '../rules'
import { useTable } from '../shell'
import { Button } from './kit'
const table = useTable(game)
</script>
<template><Button :playable="table.can(bid)" @pick="table.play(bid)">Bid</Button></template>
""",
}

# The worst layout: whatever can be pressed next lies under the thumb.
UNDER_THE_THUMB = """
main :is(.card, [data-table] > .button, [data-pass], [data-again]):enabled {
  position: fixed !important; inset: 0; z-index: 9;
  width: 100vw !important; height: 100vh !important
}
"""
NOTE_TOUCHES = """addEventListener('pointerdown', ({ pointerType, target }) => {
  (window.touched ??= []).push([pointerType, target.closest('button:enabled')?.textContent.trim()])
}, true)"""

# Each word that is broken across lines or leaves its box, and each token that leaves its square.
SPILLS = """async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)
  const outside = (part, box) => part.left < box.left - 1 || part.right > box.right + 1 ||
    part.top < box.top - 2 || part.bottom > box.bottom + 2
  const spills = []
  for (const holder of document.querySelectorAll('.face > :not(.art), .space, .region, .mat')) {
    const box = holder.getBoundingClientRect()
    const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT)
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/\\w+/g)) {
        const range = new Range()
        range.setStart(texts.currentNode, index)
        range.setEnd(texts.currentNode, index + word.length)
        const parts = [...range.getClientRects()]
        const broken = parts.some((part) => part.top > parts[0].top + 2)
        if (broken || parts.some((part) => outside(part, box))) spills.push(word)
      }
    }
    for (const token of holder.querySelectorAll('.token')) {
      if (outside(token.getBoundingClientRect(), box)) spills.push('a token')
    }
  }
  return spills
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = game_folder(tmp_path_factory.mktemp("lamplighters"))
    shutil.copytree(LAMPLIGHTERS, folder, dirs_exist_ok=True)
    return shared_url(folder)


class Thumb:
    """Touches the middle of the screen. Each touch states its own time, so load cannot matter."""

    def __init__(self, page):
        self.page = page
        self.chromium = page.context.new_cdp_session(page)
        self.clock = time.time()
        page.add_style_tag(content=UNDER_THE_THUMB)
        page.evaluate(NOTE_TOUCHES)

    def touch_twice(self):
        """Returns the text of the control that the second touch landed on."""
        for pause in (1, 0.12):
            self.send("touchStart", [{"x": 195, "y": 360}], pause)
            self.send("touchEnd", [], 0.03)
            self.page.evaluate("new Promise(requestAnimationFrame)")
        kind, text = self.page.evaluate("touched.at(-1)")
        assert kind == "touch"
        return text

    def send(self, kind, points, seconds_later):
        self.clock += seconds_later
        event = {"type": kind, "touchPoints": points, "timestamp": self.clock}
        self.chromium.send("Input.dispatchTouchEvent", event)


def test_two_touches_on_a_name_or_a_card_are_one_action(browser, url):
    with open_page(browser, url, SHORT_PHONE, SEEDED) as page:
        start(page, "Person", "Person")
        thumb = Thumb(page)

        assert thumb.touch_twice() in page.locator(".card:enabled").all_text_contents()
        expect(hand(page)).to_have_count(2)
        assert moves_made(page) == 0

        assert thumb.touch_twice() == "I am Blue"
        expect(hand(page)).to_have_count(0)
        assert moves_made(page) == 1

        page.mouse.dblclick(100, 100)
        expect(hand(page)).to_have_count(2)
        assert moves_made(page) == 1


def test_two_touches_on_a_bid_or_the_last_move_are_one_action(browser, tmp_path):
    with open_page(browser, shared_url(game_folder(tmp_path, AUCTION)), SHORT_PHONE) as page:
        start(page, "Person", "Person")
        thumb = Thumb(page)
        landed = [thumb.touch_twice() for _ in range(4)]
        assert landed == ["Bid", "I am Blue", "Bid", "Play again"]
        assert headline(page) == "Blue wins!"


def test_from_the_names_to_a_bots_move(browser, url):
    with open_page(browser, url, SHORT_PHONE, SEEDED) as page:
        first, second = (page.get_by_label(f"Name of seat {number}") for number in (1, 2))
        first.fill("Ann")
        second.fill(" ann")
        second.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Two seats are called Ann")
        expect(button(page, "Start game")).to_be_disabled()
        second.fill("Bo")
        second.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Your turn, Ann")

        page.get_by_label("Fast bots").tap()
        page.reload()
        expect(page.get_by_label("Fast bots")).to_be_checked()

        page.evaluate("scrollTo(0, 0)")
        page.locator("[data-table]").get_by_role("button", name="Work").tap()
        for scrolled in (0, 200):
            page.evaluate(f"scrollTo(0, {scrolled})")
            expect(page.locator("[data-news]")).to_contain_text("Bo ")
            expect(page.locator("[data-news] p")).to_be_in_viewport(ratio=1)


def test_a_turn_is_on_the_first_screen_and_a_card_zooms(browser, url):
    with open_page(browser, f"{url}?preview", SHORT_PHONE) as page:
        before = moves_made(page)
        assert before > 0
        expect(page.locator("[data-table]")).to_be_in_viewport(ratio=1)
        assert fits_width(page)

        for playable in (":enabled", ":disabled"):
            card = page.locator(f".wordy-card:has(> .card{playable})").first
            text = card.locator(".text").inner_text()
            card.get_by_role("button", name="Zoom in").tap()
            zoomed = page.get_by_role("dialog")
            expect(zoomed).to_be_in_viewport(ratio=1)
            expect(zoomed).to_contain_text(text)
            expect(zoomed).to_contain_text("Fame")
            assert zoomed.locator(".card").bounding_box()["width"] > 250
            page.keyboard.press("Escape")
            expect(zoomed).to_have_count(0)
        assert moves_made(page) == before

        page.locator("[data-table]").get_by_role("button", name="Work").click()
        assert moves_made(page) > before
        assert page.evaluate("localStorage.length") == 0  # a preview is not saved


def test_cards_are_equal_and_nothing_spills(browser, url):
    with open_page(browser, f"{url}?preview#everything", SHORT_PHONE) as page:
        for viewport in (SHORT_PHONE, DESKTOP):
            page.set_viewport_size(viewport)
            assert page.evaluate(SPILLS) == []
            measure = "cards => cards.map((card) => `${card.offsetWidth}x${card.offsetHeight}`)"
            sizes = page.locator(".card").evaluate_all(measure)
            assert len(sizes) > 40
            assert len(set(sizes)) == 1
            assert fits_width(page)
        picture = page.locator(".card", has_text="Gull").first.locator("img")
        assert picture.evaluate("image => image.naturalWidth") == 120
        expect(page.locator(".card", has_text="Lost picture")).to_contain_text("🌫️")


def test_the_final_score_shows_its_parts(browser, url):
    with open_page(browser, f"{url}?preview=end", SHORT_PHONE) as page:
        table = page.get_by_role("table", name="Final scores")
        expect(table).to_be_in_viewport(ratio=1)
        expect(table.locator("thead th")).to_have_text(["Fame", "Regions", "Coins", "Total"])
        rows = table.locator("tbody tr").all()
        scores = [[int(cell) for cell in row.locator("td").all_inner_texts()] for row in rows]
        totals = [total for *_, total in scores]
        assert totals == [sum(parts) for *parts, _ in scores] == sorted(totals, reverse=True)
        assert len(totals) == 3
        assert headline(page) == f"{rows[0].locator('th').inner_text().strip()} wins!"
