"""The starter, played in Chromium as people would play it."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, chromium, fits_width, open_page
from support.node import STARTER, game_folder
from support.table import SEEDED, button, headline, play_to_end, shared_url, start

pytestmark = pytest.mark.slow

NAME = 'Tide <b>&</b> "Pools" </script><!-- <script> $& é'

SERVE = """
const server = await (await import('vite')).createServer({
  cacheDir: '.vite', logLevel: 'error', server: { port: 0 },
})
await server.listen()
console.log(server.resolvedUrls.local[0])
"""

# One move, which chooses how the game ends.
ENDINGS = {
    "src/rules/index.ts": """import { actionsFor, defineGame, highestScore } from '../engine'
const endings = {
  shared: highestScore({ 0: 5, 1: 2, 2: 5 }),
  level: highestScore({ 0: 5, 1: 5, 2: 5 }),
  lost: { winners: [] },
}
const end = actionsFor()({
  choices: () => [...Object.keys(endings), 'broken'],
  label: (ending) => ending,
  play({ G }, ending) {
    if (ending === 'broken') throw new Error('no such ending')
    G.ending = ending
  },
})
export const game = defineGame({
  minPlayers: 3, maxPlayers: 3, howToPlay: [], setup: () => ({}), view: (G) => G,
  flow: { moves: { end }, endIf: ({ G }) => endings[G.ending] },
})
""",
    "src/ui/GameTable.vue": "<template><p>No table yet</p></template>",
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {"game.json": json.dumps({"name": NAME})}
    return game_folder(tmp_path_factory.mktemp("my game"), files)


@pytest.fixture(scope="module")
def url(folder):
    return shared_url(folder)


@pytest.fixture(scope="module")
def endings(tmp_path_factory):
    return shared_url(game_folder(tmp_path_factory.mktemp("endings"), ENDINGS))


@pytest.fixture
def page(browser, url):
    with open_page(browser, url, script=SEEDED) as page:
        yield page


def hand(page):
    return page.get_by_role("region", name="Your hand").locator(".card")


def log(page):
    return page.get_by_role("log")


def test_packages_are_pinned_and_name_no_registry():
    package = json.loads((STARTER / "package.json").read_text())
    versions = [*package["dependencies"].values(), *package["devDependencies"].values()]
    assert all(re.fullmatch(r"\d+\.\d+\.\d+", version) for version in versions)
    assert '"resolved"' not in (STARTER / "package-lock.json").read_text()


def test_the_served_game_plays_to_its_end_against_a_bot(browser, folder):
    command = ["node", "--input-type=module", "-e", SERVE]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            with open_page(browser, server.stdout.readline().strip(), script=SEEDED) as page:
                start(page, "Person", "Bot")
                assert len(play_to_end(page)) == 10  # ten moves, and no screen to pass
                red, blue = map(int, page.locator(".scores strong").all_inner_texts())
                winner = "Red wins!" if red > blue else "Blue Bot wins!"
                assert headline(page) == ("It is a draw" if red == blue else winner)
                button(page, "Play again").click()
                expect(log(page)).to_have_text("The game begins.")
        finally:
            server.kill()


def test_names_are_shown_as_text(page):
    assert page.title() == page.locator("h1").inner_text() == NAME
    page.get_by_label("Name of seat 1").fill("<i>$&</i>")
    start(page, "Person", "Person")
    button(page, "I am <i>$&</i>").click()
    button(page, "Deck").click()
    expect(log(page)).to_have_text("<i>$&</i> drew a card.")


def test_a_hand_and_its_log_lines_are_shown_only_to_their_owner(page):
    start(page, "Person", "Person")
    expect(hand(page)).to_have_count(0)
    button(page, "I am Red").click()
    reds = hand(page).all_inner_texts()
    button(page, "Deck").click()

    expect(hand(page)).to_have_count(0)
    assert "You drew" not in page.locator("#app").inner_html()
    button(page, "I am Blue").click()
    assert hand(page).all_inner_texts() != reds
    expect(log(page)).to_have_text("Red drew a card.")
    button(page, "Deck").click()
    button(page, "I am Red").click()
    expect(log(page)).to_have_text(re.compile(r"^Blue drew a card\.\s*You drew the \d of \w+\.$"))

    page.reload()
    expect(button(page, "I am Red")).to_be_visible()
    expect(hand(page)).to_have_count(0)
    expect(log(page)).not_to_contain_text("You drew")
    button(page, "I am Red").click()
    assert hand(page).all_inner_texts()[:3] == reds
    expect(hand(page)).to_have_count(4)


@pytest.mark.parametrize(
    "damage",
    [
        "text.slice(0, 40)",
        """text.replace('"name":"draw"', '"name":"steal"')""",
        "text.replace('turnsTaken', 'rounds')",
    ],
    ids=["cut short", "an action is gone", "the state has changed"],
)
def test_a_save_that_no_longer_fits_is_put_away(page, damage):
    start(page, "Person", "Bot")
    button(page, "Deck").click()
    expect(log(page)).to_contain_text("Blue Bot")
    page.evaluate(
        f"for (const [key, text] of Object.entries(localStorage)) localStorage[key] = {damage}"
    )
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("does not fit today's rules")
    start(page, "Person", "Bot")
    expect(hand(page)).to_have_count(3)


def test_the_game_plays_where_storage_is_refused(browser, url):
    refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
    with open_page(browser, url, script=refuse) as page:
        start(page, "Person", "Bot")
        button(page, "Deck").click()
        expect(hand(page)).to_have_count(4)


def test_asking_for_a_new_game_loses_nothing_until_it_starts(page):
    start(page, "Person", "Bot")
    button(page, "Deck").click()
    button(page, "New game").click()
    button(page, "Back to the game").click()
    expect(hand(page)).to_have_count(4)


def test_two_people_finish_a_game_by_keyboard(page):
    for key in ["Tab"] * 4 + ["p", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("Pass the screen to Red")
    page.keyboard.press("Enter")
    expect(hand(page)).to_have_count(0)
    for _ in range(40):  # twenty turns, each after passing the screen
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_text(re.compile("wins!|draw"))


def test_six_seats_with_long_names_fit_a_phone(browser, url):
    with open_page(browser, url, PHONE, SEEDED) as page:
        page.get_by_label("Name of seat 1").fill("W" * 20)
        assert fits_width(page)
        start(page, "Person", "Person", "Bot", "Bot", "Bot", "Bot")
        assert fits_width(page)
        button(page, "I am W").click()
        assert fits_width(page)
        play_to_end(page)
        assert fits_width(page)


def test_every_kind_of_ending_is_announced_even_without_a_table(browser, endings):
    expected = {
        "shared": "Red and Green share the victory",
        "level": "It is a draw",
        "lost": "Nobody wins",
    }
    with open_page(browser, endings) as page:
        start(page, "Person", "Person", "Person")
        for ending, words in expected.items():
            page.get_by_text("All my moves").click()
            button(page, ending).click()
            assert headline(page) == words
            expect(log(page)).to_have_text("Red: end")
            button(page, "Play again").click()


@pytest.mark.parametrize("player", ["Person", "Bot"])
def test_a_rule_that_throws_is_explained_and_play_can_start_over(browser, endings, player):
    last_choice = "Math.random = () => 0.99; console.error = () => {}"
    with open_page(browser, endings, script=last_choice) as page:
        page.get_by_label("Seat 1 is played by").select_option(label=player)
        button(page, "Start game").click()
        if player == "Person":
            page.get_by_text("All my moves").click()
            button(page, "broken").click()
        expect(page.get_by_role("alert")).to_contain_text("no such ending")
        button(page, "Start over").click()
        expect(button(page, "Start game")).to_be_visible()
