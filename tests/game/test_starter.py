"""The starter, played in Chromium as people would play it."""

import json
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from didp.game.reports.file import read_report
from didp.game.reports.records import read_records
from didp.game.reports.version import rules_version
from support.browser import PHONE, chromium, fits_width, open_page
from support.hosting import eventually, fetch
from support.node import STARTER, game_folder, node
from support.table import (
    SEEDED,
    button,
    hand,
    headline,
    log,
    moves_made,
    play_to_end,
    served_url,
    shared_url,
    start,
)

pytestmark = pytest.mark.slow

NAME = 'Tide <b>&</b> "Pools" </script><!-- <script> $& é'

FIXTURES = Path(__file__).parent / "fixtures"

REPLAY = """
const { Match } = await import('./src/engine/match.ts')
const { game } = await import('./src/rules/index.ts')
const { rulesVersion } = await import('./vite.config.ts')
const { seats, seed, moves } = JSON.parse(process.argv[1])
const match = new Match(game, seats.length, seed)
for (const move of moves) match.play(move)
console.log(rulesVersion('.'))
console.log(match.log.at(-1).text)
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
def server(folder):
    with served_url(folder) as url:
        yield url


@pytest.fixture
def served(folder, server):
    """The playtest, with no game kept in its folder."""
    for kept in ("saves", "playtests"):
        shutil.rmtree(folder / ".didp" / kept, ignore_errors=True)
    return server


@pytest.fixture(scope="module")
def endings(tmp_path_factory):
    return shared_url(game_folder(tmp_path_factory.mktemp("endings"), ENDINGS))


@pytest.fixture
def page(browser, url):
    with open_page(browser, url, script=SEEDED) as page:
        yield page


def test_packages_are_pinned_and_name_no_registry():
    package = json.loads((STARTER / "package.json").read_text())
    versions = [*package["dependencies"].values(), *package["devDependencies"].values()]
    assert all(re.fullmatch(r"(npm:\w+@)?\d+\.\d+\.\d+", version) for version in versions)
    assert '"resolved"' not in (STARTER / "package-lock.json").read_text()


def test_the_served_game_plays_to_its_end_and_leaves_a_record(browser, folder, served):
    with open_page(browser, served, script=SEEDED) as page:
        start(page, "Person", "Bot")
        assert len(play_to_end(page)) == 10  # ten moves, and no screen to pass
        red, blue = map(int, page.locator(".scores strong").all_inner_texts())
        winner = "Red wins!" if red > blue else "Blue Bot wins!"
        assert headline(page) == ("It is a draw" if red == blue else winner)
        page.get_by_label("A few words from Red").fill("Tea is too cheap")
        eventually(lambda: [r for r in read_records(folder)[0] if r.seats[0].words])
        [record], damaged = read_records(folder)
        assert (record.rules_version, record.hosted, damaged) == (rules_version(folder), False, [])
        assert (record.minutes is None, record.ended[:4]) == (False, str(time.gmtime().tm_year))
        assert [(seat.name, seat.score, seat.won, seat.words) for seat in record.seats] == [
            ("Red", red, red > blue, "Tea is too cheap"),
            ("Blue Bot", blue, blue > red, ""),
        ]
        button(page, "Play again").click()
        expect(log(page)).to_have_text("The game begins.")

        take_back = button(page, "Take back")
        expect(take_back).to_be_disabled()
        button(page, "Deck").click()
        expect(log(page)).to_contain_text("Blue Bot")
        after_one_round = page.locator("[data-table]").inner_text()
        button(page, "Deck").click()
        expect(page.locator("[data-moves]")).to_have_attribute("data-moves", "4")
        take_back.click()
        assert page.locator("[data-table]").inner_text() == after_one_round
        page.reload()
        assert moves_made(page) == 2


def test_edits_to_the_rules_are_announced_and_lose_no_game(browser, folder, served):
    @contextmanager
    def edited(name, old, new):
        path = folder / "src" / "rules" / name
        before = path.read_text()
        assert old in before
        try:
            with page.expect_event("load"):  # the server reloads the page
                path.write_text(before.replace(old, new))
            yield
        finally:
            with page.expect_event("load"):
                path.write_text(before)

    with open_page(browser, served, script=SEEDED) as page:
        status = page.get_by_role("status")
        start(page, "Person", "Person")
        button(page, "I am Red").click()
        button(page, "Deck").click()

        # With five cards in hand, Red could not have drawn.
        with edited("elements.ts", "STARTING_HAND = 3", "STARTING_HAND = 5"):
            expect(status).to_contain_text("does not fit today's rules")
            with edited("game.ts", "rounds wins.", "rounds wins it."):
                expect(page.get_by_text("rounds wins it.")).to_be_visible()
                expect(status).to_contain_text("does not fit today's rules")
        expect(log(page)).to_have_text("Red drew a card.")

        with edited("flow.ts", "highestScore(G.scores)", "{ winners: ['1'] }"):
            expect(status).to_contain_text("The rules have changed")
            button(page, "Go on with the new rules").click()
            for name in ("I am Blue", "Deck", "I am Red", "Deck"):
                button(page, name).click()

        # The edit is undone. These rules have a save of their own, which is two moves older.
        expect(status).to_contain_text("The rules have changed")
        expect(button(page, "Go on: Red and Blue · 1 move")).to_be_visible()
        button(page, "Go on with the new rules").click()
        assert moves_made(page) == 3


def test_a_playtest_offers_its_game_at_another_address_and_under_another_name(browser, served):
    with open_page(browser, served, script=SEEDED) as page:
        start(page, "Person", "Person")
        for name in ("I am Red", "Deck"):
            button(page, name).click()

        # To a browser, another port or name means empty storage, as a new profile has.
        eventually(lambda: b'"name":"draw"' in fetch(served)[1])
        with open_page(browser, served) as elsewhere:
            for name in ("Go on: Red and Blue · 1 move", "I am Blue", "Deck"):
                button(elsewhere, name).click()
            eventually(lambda: fetch(served)[1].count(b'"name":"draw"') == 2)

        page.reload()
        button(page, "Go on: Red and Blue · 2 moves").click()
        assert moves_made(page) == 2


def test_another_version_offers_to_go_on_and_leaves_the_first_its_game(page, tmp_path):
    rules = (STARTER / "src/rules/elements.ts").read_text().replace("ROUNDS = 10", "ROUNDS = 7")
    files = {"game.json": json.dumps({"name": NAME}), "src/rules/elements.ts": rules}
    shorter = shared_url(game_folder(tmp_path, files))
    start(page, "Person", "Person")
    button(page, "I am Red").click()
    button(page, "Deck").click()

    other = page.context.new_page()
    for _ in range(2):  # the notice stays until it is answered
        other.goto(shorter)
        expect(other.get_by_role("status")).to_contain_text("The table is as you left it")
    button(other, "Go on with the new rules").click()
    button(other, "I am Blue").click()
    button(other, "Deck").click()
    other.reload()
    expect(other.get_by_text("2 / 7")).to_be_visible()

    page.reload()
    button(page, "Go on: Red and Blue · 1 move").click()
    expect(log(page)).to_have_text("Red drew a card.")


def test_a_game_is_still_offered_after_a_new_one_and_after_a_rename(page):
    start(page, "Person", "Person")
    for name in ("I am Red", "Deck", "New game", "Start game", "New game"):
        button(page, name).click()
    expect(button(page, "Go on: Red and Blue · 1 move")).to_be_visible()

    rename = """() => {
        const key = Object.keys(localStorage).find((key) => key.startsWith('saved games'))
        localStorage['saved games: Old name'] = localStorage[key]
        localStorage['saved games: Chess'] = localStorage[key].replaceAll('turnsTaken', 'plies')
            .replaceAll('"Red"', '"White"')
        localStorage.removeItem(key)
    }"""
    page.evaluate(rename)
    page.reload()
    button(page, "Go on:").click()
    expect(log(page)).to_have_text("Red drew a card.")


def test_an_older_tab_catches_up_and_overwrites_nothing(page, url):
    start(page, "Person", "Person")
    button(page, "I am Red").click()
    newer = page.context.new_page()
    newer.goto(url)
    for name in ("I am Red", "Deck", "I am Blue", "Deck"):
        button(newer, name).click()
    saved = newer.evaluate("JSON.stringify(localStorage)")
    page.wait_for_function("saved => JSON.stringify(localStorage) === saved", arg=saved)

    button(page, "Deck").click()

    expect(page.get_by_text("This one has caught up")).to_be_visible()
    assert moves_made(page) == 2
    assert page.evaluate("JSON.stringify(localStorage)") == saved


def test_saves_of_the_released_shell_open(page):
    saves = json.loads((FIXTURES / "released-saves.json").read_text())
    for stage, shown in {"playing": "Your turn, Ann", "over": "The best score was"}.items():
        entry = [f"saved game: {NAME}", json.dumps(saves[stage])]
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", entry)
        page.reload()
        expect(page.locator("main")).to_contain_text(shown)
        assert moves_made(page) == len(saves[stage]["moves"])


def test_a_save_of_the_first_release_outlives_new_rules_and_new_games(page):
    save = json.loads((FIXTURES / "released-saves.json").read_text())["playing"]
    save["fingerprint"] = save["fingerprint"].replace('"rolls":0', '"rolls":9')
    entry = [f"saved game: {NAME}", json.dumps(save)]
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", entry)
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("lead to a different table")
    page.evaluate("Math.random()")  # or the new game would get the very seed of the old one
    for name in ("Begin again", "Start game"):
        button(page, name).click()
    page.reload()
    for name in ("New game", "Go on: Ann and Blue Bot · 2 moves", "Go on with the new rules"):
        button(page, name).click()
    assert moves_made(page) == 2


def test_a_report_holds_the_remark_and_replays_to_the_same_table(page, folder):
    remark = 'On turn 2 <b>"it"</b> let me\ntake two é' + " and more" * 300
    start(page, "Person", "Person")
    for name in ("I am Red", "Deck", "I am Blue"):
        button(page, name).click()
    page.locator("[data-table] .card:enabled").last.click()
    expect(button(page, "Take back")).to_have_count(0)  # only in the designer's playtest
    numbers = "lines => lines.map((line) => getComputedStyle(line, '::before').content)"
    assert log(page).locator("p").evaluate_all(numbers) == ['"2"', '"1"']

    button(page, "Report").click()
    page.get_by_label("What did you notice?").fill(remark)
    page.get_by_label("Something I liked").check()
    page.keyboard.press("Escape")
    button(page, "Report").click()
    with page.expect_download() as download:
        button(page, "Save the file").click()

    name = download.value.suggested_filename
    assert name == "tide-b-b-pools-script-script-é-turn-3.json"
    expect(page.get_by_role("dialog")).to_contain_text(name)
    report = json.loads(download.value.path().read_text(encoding="utf-8"))
    replayed = node(
        folder, "--import", "tsx", "--input-type=module", "-e", REPLAY, json.dumps(report)
    )
    version, last_line = replayed.stdout.splitlines()
    assert last_line.replace("{player 1}", "Blue") == log(page).locator("p").first.inner_text()
    assert report == {
        "format": 1,
        "game": NAME,
        "rulesVersion": version,
        "seats": [{"name": "Red", "bot": False}, {"name": "Blue", "bot": False}],
        "seed": report["seed"],
        "moves": [
            {"player": "0", "name": "draw", "turn": 1},
            {"player": "1", "name": "take", "choice": 3, "turn": 2},
        ],
        "turn": 3,
        "remark": remark,
        "kind": "works",
    }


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


def test_a_save_that_no_longer_fits_is_put_away(page):
    damages = {
        "cut short": "text.slice(0, 40)",
        "an action is gone": """text.replace('"name":"draw"', '"name":"steal"')""",
        "the state has changed": "text.replace('turnsTaken', 'rounds')",
    }
    start(page, "Person", "Bot")
    for name, damage in damages.items():
        button(page, "Deck").click()
        expect(log(page)).to_contain_text("Blue Bot")
        page.evaluate(
            f"for (const [key, text] of Object.entries(localStorage)) localStorage[key] = {damage}"
        )
        page.reload()
        expect(page.get_by_role("status"), name).to_contain_text("does not fit today's rules")
        start(page, "Person", "Bot")
        expect(hand(page)).to_have_count(3)


def test_the_game_plays_where_storage_is_refused(browser, url):
    refuse = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
    with open_page(browser, url, script=refuse) as page:
        start(page, "Person", "Bot")
        button(page, "Deck").click()
        expect(hand(page)).to_have_count(4)
        expect(page.get_by_text("This browser is not saving the game")).to_be_visible()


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


def test_a_clever_bot_finds_the_move_that_wins_and_keeps_its_seat(browser, endings):
    # A bot that moved at random would take the last choice, which is the broken one.
    with open_page(browser, endings, script="Math.random = () => 0.99") as page:
        start(page, "Clever bot", "Person", "Person")
        expect(page.locator("[data-result] h2")).to_have_text("Red Bot and Green share the victory")
        page.get_by_label("A few words from Green").fill("Short")
        page.reload()
        with page.expect_download() as download:
            button(page, "Save this game for the designer").click()
        seats = read_report(download.value.path()).record.seats
        assert [(seat.score, seat.words) for seat in seats] == [(5, ""), (2, ""), (5, "Short")]
        button(page, "New game").click()
        expect(page.get_by_label("Seat 1 is played by")).to_have_value("thinker")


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
        button(page, "Report").click()
        with page.expect_download() as download:
            button(page, "Save the file").click()
        failed = {"player": "0", "name": "end", "choice": "broken", "turn": 1, "failed": True}
        assert json.loads(download.value.path().read_text())["moves"] == [failed]
        button(page, "Done").click()
        button(page, "Start over").click()
        expect(button(page, "Start game")).to_be_visible()
        assert "seed" in page.evaluate("JSON.stringify(localStorage)")  # the game is still saved
