"""The reference pages are true: each recipe compiles and plays, and the kit's page is complete."""

import json
import re
import shutil

import pytest

from didp.game.runtimes import runtime_for
from didp.game.runtimes.prover import ask_prover
from support.browser import PHONE, chromium, fits_width, open_page
from support.node import ROOT, STARTER, game_folder, node, run_runner, write_files
from support.recipes import RECIPES, REFERENCE, files_of
from support.table import SEEDED, headline, play_to_end, shared_url, start

PROVER = ROOT / "templates" / "prover"
WITH_SECRETS = {"recipe-hidden", "recipe-simultaneous"}

MISTAKES = """<script setup lang="ts">
import { game, take } from '../rules'
import { useTable } from '../shell'
import { Card } from './kit'
const table = useTable(game)
table.play(take, 'first')
table.view.deck
</script>
<template>
  <Card colour="red" />
  <Dice />
</template>
"""


def reference_example():
    page = (REFERENCE / "boardgameio.md").read_text(encoding="utf-8")
    return re.search(r"```ts\n(.*?)```", page, re.S)[1]


def failures_of_examples(folder):
    return [test["failure"] for test in ask_prover(runtime_for(folder), "examples")["examples"]]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_each_kind_of_play_has_a_recipe_that_the_main_page_links():
    page = (REFERENCE / "boardgameio.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\((recipe-\w+)\.md\)", page)) == RECIPES
    assert len(RECIPES) >= 5


def test_the_kit_page_lists_every_part_with_its_props():
    kit = STARTER / "src" / "ui" / "kit"
    page = (REFERENCE / "kit.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \|([^|]*)\|", page, re.M))
    assert set(rows) == set(re.findall(r"default as (\w+)", (kit / "index.ts").read_text()))
    for part, cell in rows.items():
        source = (kit / f"{part}.vue").read_text(encoding="utf-8")
        declared = "".join(re.findall(r"defineProps<\{(.*?)\}>\(\)", source, re.S))
        props = re.findall(r"(\w+)(\??):", re.sub(r"\{.*?\}|\(.*?\)", "", declared))
        expected = [f"`{name}`" if optional else f"**`{name}`**" for name, optional in props]
        assert cell.strip() == ", ".join(expected), part


@pytest.mark.slow
def test_starter_runner_and_recipes_pass_the_type_check_and_mistakes_do_not(tmp_path):
    folder = game_folder(tmp_path, {"src/ui/Mistakes.vue": MISTAKES})
    # One run of the checker covers them all: each recipe borrows the starter's fixed parts.
    for recipe in RECIPES:
        borrowed = {
            f"src/{part}/index.ts": f"export * from '{(folder / 'src' / part).as_posix()}'"
            for part in ("engine", "shell", "ui/kit")
        }
        borrowed["src/engine/example.ts"] = f"export * from '{folder}/src/engine/example'"
        index = {"src/rules/index.ts": (STARTER / "src/rules/index.ts").read_text()}
        write_files(folder / "src" / recipe, borrowed | index | files_of(recipe))
    write_files(folder, {"src/rules/examples/first.ts": reference_example()})
    shutil.copytree(PROVER, folder / ".didp/cache/prover")
    config = json.loads((folder / "tsconfig.json").read_text())
    assert config["compilerOptions"]["strict"]
    config["include"] += [".didp/cache/*/*.ts", "vite.config.ts"]
    config["compilerOptions"]["types"].append("node")
    write_files(folder, {"tsconfig.json": json.dumps(config)})

    checker = "node_modules/vue-tsc/bin/vue-tsc.js"
    output = node(folder, checker, "-p", "tsconfig.json", "--listFiles").stdout

    errors = [line for line in output.splitlines() if "error TS" in line]
    places = [error.split(",")[0] for error in errors]
    assert places == [f"src/ui/Mistakes.vue({line}" for line in (6, 7, 10, 11)], errors
    for checked in (
        "runner/main.ts",
        "prover/table.ts",
        *(f"{name}/src/ui/GameTable.vue" for name in RECIPES),
    ):
        assert checked in output


@pytest.mark.slow
@pytest.mark.parametrize("recipe", RECIPES)
def test_bots_and_people_play_the_recipe_to_its_end(recipe, tmp_path, browser):
    folder = game_folder(tmp_path, files_of(recipe))

    assert failures_of_examples(folder) == [None, None]
    result = run_runner(folder, "simulate", "--games", 20, "--players", 3)
    assert [game["fault"] for game in result["games"]] == [None] * 20
    assert {name for game in result["games"] for name in game["actions"]} == set(result["actions"])

    with open_page(browser, shared_url(folder), PHONE, SEEDED) as page:
        start(page, "Person", "Person", "Bot")
        pressed = play_to_end(page)
        assert re.search("wins!|share the victory|draw", headline(page))
        assert ("I am Blue" in pressed) == (recipe in WITH_SECRETS)
        assert fits_width(page)


@pytest.mark.slow
def test_an_example_starts_from_a_recorded_game_and_cannot_pass_by_mistake(tmp_path):
    more = """
const moves = [{ player: '0', name: 'draw' }, { player: '1', name: 'take', choice: 2 }]
example('', (s) => s.expect('Next', s.active, ['2']), { players: 3, seed: 'k3', moves })
example('', (s) => s.play(ann, 'draw'))
example('', (s) => s.expect('May draw', s.can(ann, 'darw'), false))
example('', (s) => s.play('1', 'take', 0))
"""
    folder = game_folder(tmp_path, {"src/rules/examples/first.ts": reference_example() + more})
    assert failures_of_examples(folder) == [
        None,
        None,
        "its test expects nothing, so it cannot fail",
        'the game has no action called "darw"',
        "Ben is not allowed to take 0",
    ]
