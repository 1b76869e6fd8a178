"""From a workbook to a game that is played, simulated, printed and exported."""

import json
import re
from pathlib import Path

import pytest

from support import game, positions
from support.browser import chromium, open_page
from support.repo import Repo, codes
from support.workbook import HARBOUR_RULES, HARBOUR_TABLE, harbour_tabs, save

pytestmark = pytest.mark.slow
RULES = "src/rules/index.ts"
VISITS = {"Harbour": (0, 12), "Mill": (1, 13), "Market": (2, 12)}
HEAD = """import { ann, examplesFor, openingFor } from '../../engine/example'
import { cards } from '../cards'
import { game } from '..'
"""
VISIT = """examplesFor(game)('Ann has 10 coins, visits the {name} and has {coins}', (scene) => {{
  Object.assign(scene.G, {{ coins: {{ 0: 10, 1: 0 }}, goods: [cards[0]], events: [] }})
  scene.play(ann, 'visit', {place})
  scene.expect("Ann's coins", scene.G.coins[ann], {coins})
}})
"""
NEW_STEP = """phases: {
      first: { start: true, moves: { settle }, endIf: ({ G }) => G.settled === 2 },
    },
    moves: { visit },"""
SETTLE = """export const settle = actionsFor<State>()({
  label: 'Settle',
  play({ G }) { G.settled = (G.settled ?? 0) + 1 },
})
export const visit"""
OPENING = "openingFor(game, (scene) => scene.players.forEach((id) => scene.play(id, 'settle')))\n"


def build(folder):
    repo = game.at_first_code(folder)
    for path in [*folder.glob("src/rules/*.ts"), folder / "src/ui/GoodCard.vue"]:
        path.unlink()
    repo.write(RULES, HARBOUR_RULES)
    repo.write("src/ui/GameTable.vue", HARBOUR_TABLE)
    repo.ok("cards", save(repo, harbour_tabs()))
    repo.ok("answer", "setting_up", "Each player takes {Starting coins} coins.")
    repo.ok("answer", "assumed", "Nobody starts with more than 4 coins.")
    tests = [VISIT.format(name=name, place=at, coins=coins) for name, (at, coins) in VISITS.items()]
    repo.write("src/rules/examples/visits.ts", HEAD + "".join(tests))
    for test in tests:
        repo.ok("example", "turns", test.split("'")[1])
    game.be_strict(repo)
    game.finish_phase(repo)


@pytest.fixture
def harbour(tmp_path):
    positions.copy(positions.reached("harbour", build), tmp_path / "game")
    return Repo(tmp_path / "game")


def test_a_tuning_number_reaches_the_table_the_bots_the_paper_and_the_export(harbour):
    tabs = harbour_tabs()
    tabs["Tuning"][1][1] = 60
    save(harbour, tabs)

    found = harbour.ok("simulate", "--games", 40, "--jobs", 1, "--try", "Starting coins=90")
    assert 60 < min(map(int, found["present"]["scores"])) < 90 < min(map(int, found["scores"]))
    places = next(each for each in found["choices"] if each["title"] == "Visit")
    assert {option["name"] for option in places["options"]} == set(VISITS)

    words = "Now: gain 1 , up to 60. <i>{x}</i>"
    shared, printed = (Path(harbour.ok(command)["path"]) for command in ("share", "print"))
    with chromium() as browser:
        with open_page(browser, shared.as_uri()) as page:
            page.locator("[data-start]").click()
            assert page.locator("#coins").inner_text() == "60"
            text = page.locator(".face .text")
            assert (text.text_content(), text.locator("b").text_content()) == (words, "Now:")
            assert text.locator("img").get_attribute("alt") == "coin"
        with open_page(browser, printed.as_uri()) as page:
            text = page.locator(".card .words p").first
            assert (text.text_content(), text.locator("b").text_content()) == (words, "Now:")
            assert text.locator(".icon").get_attribute("aria-label") == "coin"
            rulebook = page.locator(".rulebook").inner_text()
            assert re.search(r"Setting up\s+Each player takes 60 coins", rulebook)
            assert "Events: 3 cards" in rulebook

    saved = json.loads(Path(harbour.ok("export", "tts")["path"]).read_text())["ObjectStates"]
    assert [each["Nickname"] for each in saved[:3]] == ["Goods", "Events", "Places"]
    assert "gain 1 coin, up to 60." in saved[0]["ContainedObjects"][0]["Description"]


def test_a_new_first_step_takes_one_opening_and_no_question(harbour):
    sentence = "Ann has not settled yet: she cannot visit"
    for command in (["start", "Settling"], ["advance"], ["answer", "when", "First of all"]):
        harbour.ok(*command)
    harbour.ok("example", "when", sentence)
    harbour.ok("advance")
    harbour.write("src/rules/actions.ts", "export { settle } from '.'\n")
    harbour.edit(RULES, "moves: { visit },", NEW_STEP)
    harbour.edit(RULES, "export const visit", SETTLE)
    harbour.edit(RULES, "turns: number", "turns: number\n  settled?: number")
    body = "(scene) => scene.expect('Ann may visit', scene.can(ann, 'visit', 0), false)"
    test = f"examplesFor(game)('{sentence}', {body}, {{ opening: false }})\n"
    harbour.write("src/rules/examples/a.ts", HEAD + test)

    [problem] = harbour.refused("advance")
    assert (problem["code"], "ask" in problem) == ("opening_needed", False)
    harbour.write("src/rules/examples/opening.ts", HEAD + OPENING)
    # The new opening fails on the old rules, which must not make an empty example count.
    harbour.write(
        "src/rules/examples/a.ts",
        HEAD + test.replace(body, "(s) => s.expect('x', 1, 1)").replace("false }", "true }"),
    )
    assert codes(harbour.refused("advance")) == ["examples_show_nothing"]
    harbour.write("src/rules/examples/a.ts", HEAD + test)
    assert harbour.ok("advance")["at"] == "ui_implemented"
