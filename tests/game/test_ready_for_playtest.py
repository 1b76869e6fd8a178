"""A game is ready for playtest when the designer can play the rules that they agreed."""

import re
import struct
from pathlib import Path

import pytest

from didp.engine.storage.project import Project
from didp.game.rules import Rule, present_rules
from didp.game.runtimes import runtime_for
from didp.game.runtimes.checker import check_natively
from support import game, positions
from support.repo import Repo, codes, messages

pytestmark = pytest.mark.slow
TABLE, ACTIONS = "src/ui/GameTable.vue", "src/rules/actions.ts"
TEST = "src/rules/examples/resting.ts"
SENTENCE = "Ann has 3 points and rests: she has 4"
TECHNICAL = re.compile(r"src/|\.ts\b|\.vue\b|`|Error|undefined|\b[a-z]+_[a-z_]+\b")
TWO_STEPS = """<script setup lang="ts">
import { ref } from 'vue'
import { GOODS, draw, game, rest, sell, take } from '../rules'
import { useTable } from '../shell'
const table = useTable(game)
const stall = ref<number>()
const good = ref(GOODS[0])
</script>
<template>
  <svg><circle v-for="(card, at) in table.view.market" :key="card.id" @click="stall = at" /></svg>
  <Teleport v-if="stall !== undefined" to="body">
    <button @click="table.play(take, stall)">Take it</button>
  </Teleport>
  <form @submit.prevent="table.play(sell, good)">
    <select v-model="good"><option v-for="each in GOODS" :key="each">{{ each }}</option></select>
    <button>Sell</button>
  </form>
  <button v-show="false" @click="table.play(draw)">Draw</button>
  <button @click="table.play(rest)">Rest</button>
</template>
"""


def write_test(repo, sentence=SENTENCE, body="scene.play(ann, 'rest')", score=4):
    repo.write(
        TEST,
        "import { ann, examplesFor } from '../../engine/example'\n"
        "import { game } from '../game'\n"
        f"examplesFor(game)('{sentence}', (scene) => {{\n"
        f"  scene.G.scores[ann] = 3\n  {body}\n"
        f'  scene.expect("Ann\'s score", scene.G.scores[ann], {score})\n}})\n',
    )


def refused_plainly(repo, *command):
    problems = repo.refused(*command)
    assert not TECHNICAL.search(messages(problems)), problems
    return problems


def copy_of(name, build, folder):
    positions.copy(positions.reached(name, build), folder)
    return Repo(folder)


def agree(folder):
    """Under strict, Resting is agreed, without an example so far, and its action is written."""
    repo = game.playable(folder)
    game.be_strict(repo)
    for command in (["start", "Resting"], ["advance"], ["answer", "gain", "Score 1"], ["advance"]):
        repo.ok(*command)
    repo.ok("answer", "action", "rest")
    game.write_action(repo)
    game.register_action(repo)


def build_rules(folder):
    repo = copy_of("resting-agreed", agree, folder)
    repo.ok("example", "gain", SENTENCE)
    write_test(repo)
    assert repo.ok("advance")["at"] == "ui_implemented"


def finish(folder):
    repo = copy_of("resting-built", build_rules, folder)
    game.show_action(repo)
    game.finish_phase(repo)


@pytest.fixture
def agreed(tmp_path):
    return copy_of("resting-agreed", agree, tmp_path / "game")


@pytest.fixture
def built(tmp_path):
    return copy_of("resting-built", build_rules, tmp_path / "game")


@pytest.fixture
def resting(tmp_path):
    return copy_of("resting", finish, tmp_path / "game")


def test_a_wrong_rule_is_refused_and_so_is_an_example_that_shows_nothing(agreed):
    agreed.edit(ACTIONS, "G.scores[player] += 1", "G.scores[player] -= 5")
    assert codes(refused_plainly(agreed, "advance")) == ["no_examples"]
    assert SENTENCE in agreed.ok("example", "gain", SENTENCE)["done"]
    assert f"- **Example 1 (gain):** {SENTENCE}\n" in agreed.read("PROJECT.md")
    assert codes(refused_plainly(agreed, "advance")) == ["example_untested"]

    write_test(agreed)
    said = messages(refused_plainly(agreed, "advance"))
    assert f"“{SENTENCE}”. Ann's score: the game gives -2, and not 4" in said

    write_test(agreed, body="JSON.parse('')")
    assert "SyntaxError" in refused_plainly(agreed, "advance")[0]["detail"]

    write_test(agreed, body="", score=3)
    assert codes(refused_plainly(agreed, "advance")) == ["examples_show_nothing"]
    game.be_strict(agreed, False)
    assert codes(agreed.ok("resume")["problems"]) == ["examples_show_nothing"]
    game.be_strict(agreed)
    agreed.ok("approve", "--waive", "new-examples", "--reason", "I have tried it")
    assert agreed.ok("advance")["at"] == "ui_implemented"


def test_skipping_the_rules_step_does_not_excuse_a_feature_from_examples(agreed):
    for _ in range(2):
        agreed.ok("advance", "--not-needed", "a tweak")
    found = agreed.ok("advance")
    assert (found["at"], codes(found["todo"])) == ("ready_for_playtest", ["no_examples"])


def test_a_comment_is_no_screen_and_the_list_of_all_moves_is_no_control(built):
    built.edit(TABLE, "<template>", "<template><!-- Rest -->")
    assert codes(refused_plainly(built, "advance")) == ["only_comments"]
    built.edit(TABLE, "<!-- Rest -->", "<p>You may rest.</p>")
    said = messages(refused_plainly(built, "advance"))
    assert said == "nothing on the table lets a player make the move “Rest”"
    assert codes(built.refused("share")) == ["action_unreachable", "not_shared"]


def test_controls_of_any_kind_count_and_an_older_action_without_one_is_a_warning(built):
    built.write(TABLE, TWO_STEPS)
    found = built.ok("resume")
    assert (found["todo"], codes(found["problems"])) == ([], ["action_unreachable"])
    assert "“Draw from the deck”" in messages(found["problems"])


def test_a_table_that_throws_is_not_ready_and_not_shared_even_without_strict(resting):
    game.be_strict(resting, False)
    resting.edit(TABLE, "const table =", "JSON.parse('')\nconst table =")
    problems = refused_plainly(resting, "share")
    assert messages(problems[:1]) == "table: the screen broke as the game began"
    assert re.search(r"at src/ui/GameTable.vue:\d+", problems[0]["detail"])
    assert not (resting.root / "dist").exists()
    assert game.where(resting, "status") == ("repair", "ready_for_playtest")


def test_each_of_several_new_actions_is_looked_for(built):
    assert codes(built.refused("answer", "action", "rest and draw", status=2)) == ["not_a_name"]
    built.ok("answer", "action", "rest, nap")
    assert "`nap` is not" in messages(built.ok("status")["problems"])
    built.ok("answer", "action", "rest, draw")
    game.show_action(built)
    built.edit(TABLE, ' @pick="table.play(draw)"', "")
    assert "“Draw from the deck”" in messages(refused_plainly(built, "advance"))


def test_a_game_whose_type_check_is_switched_off_is_not_ready(tmp_path):
    repo = game.playable(tmp_path / "game")
    repo.edit(ACTIONS, "import", "// @ts-nocheck\nconst wrong: string = 1\nimport")
    repo.edit(TABLE, "const table =", "/* @ts-ignore */\nconst table =")
    repo.edit(TABLE, "<template>", "<template><!-- @vue-skip -->")
    found = repo.ok("resume")
    assert (found["route"], found["at"]) == ("repair", "code_compiles")
    [problem] = [each for each in found["problems"] if each["code"] == "check_switched_off"]
    assert re.findall("@.*", problem["detail"]) == ["@ts-nocheck", "@ts-ignore", "@vue-skip"]
    assert problem["detail"].startswith(f"{ACTIONS}:1:")

    # A phase that was finished before there was this check stays finished.
    repo.edit(".didp/game.jsonl", "nothing_switched_off", "something_else")
    found = repo.ok("status")
    assert (found["route"], codes(found["problems"])) == ("continue", ["check_switched_off"])


def test_a_game_that_cannot_be_replayed_from_its_seed_is_not_ready(resting):
    game.be_strict(resting, False)
    resting.edit(ACTIONS, "const action =", "let sales = 0\nconst action =")
    resting.edit(ACTIONS, "price + G.tip", "price + G.tip + sales++")
    problems = refused_plainly(resting, "share")
    assert codes(problems) == ["game_unrepeatable", "not_shared"]
    assert "the action `sell`" in problems[0]["detail"]
    assert game.where(resting, "status") == ("repair", "ready_for_playtest")


def test_a_tweak_takes_three_commands_and_the_designer_chooses_between_two_rules(resting):
    assert present_rules(Project(resting.root))[-1] == Rule(
        "Resting", "Gain", "Score 1", [SENTENCE]
    )
    assert codes(resting.refused("tweak")) == ["no_tweak"]
    resting.ok("start", "Resting scores 2")
    resting.edit(ACTIONS, "G.scores[player] += 1", "G.scores[player] += 2")

    text = resting.run("tweak").text
    assert "`.didp/didp example 1 -`" in text
    assert f"Next (person): We agreed: “{SENTENCE}”" in text
    write_test(resting, score=5)
    assert codes(refused_plainly(resting, "tweak")) == ["example_altered"]

    restated = "Ann has 3 points and rests: she has 5"
    resting.ok("example", "1", restated)
    write_test(resting, restated, score=5)
    assert codes(refused_plainly(resting, "tweak")) == ["rule_outdated"]
    resting.ok("rule", "resting/gain", "Score 2")
    assert resting.ok("tweak")["route"] == "continue"
    last = [event for event in resting.events() if event.get("evidence")][-2:]
    ran = [row["check"] for event in last for row in event["evidence"] if "check" in row]
    assert {"type check", "examples", "bots", "table"} <= set(ran)
    assert [e for rule in present_rules(Project(resting.root)) for e in rule.examples] == [restated]

    resting.ok("undo")
    assert [e for rule in present_rules(Project(resting.root)) for e in rule.examples] == [SENTENCE]


def test_a_fix_that_changes_nothing_stays_on_the_list(tmp_path):
    repo = game.playable(tmp_path / "game")
    repo.ok("note", "fix", "Tea is too cheap")
    repo.ok("start", "Tea is too cheap")
    repo.ok("advance")
    for _ in range(3):
        repo.ok("advance", "--not-needed", "it is fine")
    repo.ok("advance")
    assert codes(refused_plainly(repo, "advance")) == ["nothing_changed"]
    repo.ok("undo")
    assert "1. Tea is too cheap (fix" in repo.ok("resume")["notices"][-1]


def test_under_strict_the_first_game_needs_an_example_and_a_finished_one_stays_finished(tmp_path):
    repo = game.at_first_code(tmp_path / "first")
    game.be_strict(repo)
    game.write_own_rules(repo)
    assert codes(refused_plainly(repo, "advance")) == ["no_examples"]
    repo.ok("example", "win", "Ann has 9 shells & Ben *7*: Ann wins")
    assert "## Examples\n" in repo.read("PROJECT.md")
    assert codes(repo.refused("example", "2", "--drop", status=2)) == ["unknown_example"]
    shown = Rule("", "Win Condition", "Most shells", ["Ann has 9 shells & Ben *7*: Ann wins"])
    assert shown in present_rules(Project(repo.root))

    repo = game.playable(tmp_path / "finished")
    game.be_strict(repo)
    assert (repo.ok("resume")["route"], repo.ok("validate")["problems"]) == ("continue", [])


def test_a_game_with_the_released_shell_is_told_to_update(built):
    built.delete("src/engine/example.ts")
    built.edit(TABLE, "<template>", "<template><p>You may rest.</p>")
    for command in (["advance"], ["playtest", "--screenshot"]):
        ran = built.run(*command)
        assert ran.status == 1
        assert ran.text.splitlines()[-1] == "Next: .didp/didp update-game"
    game.be_strict(built, False)
    assert built.ok("advance")["at"] == "code_compiles"


def test_the_quick_type_check_sees_into_components_and_follows_their_edits(tmp_path):
    repo = game.playable(tmp_path / "game")
    printed = check_natively(runtime_for(repo.root))
    assert (printed.status, f"{repo.root}/{TABLE}" in printed.out.splitlines()) == (0, True)
    repo.write("src/rules/wrong.ts", "export const count: number = 'two'\n")
    assert "src/rules/wrong.ts(1,14): error TS2322" in check_natively(runtime_for(repo.root)).out
    settings = repo.read("tsconfig.json")
    repo.edit("tsconfig.json", '"strict"', '"paths": {"@/*": ["./src/*"]}, "strict"')
    assert check_natively(runtime_for(repo.root)) is None
    repo.write("tsconfig.json", settings)
    repo.edit(TABLE, '<Stat label="Round"', '<Stat colour="red" label="Round"')
    assert check_natively(runtime_for(repo.root)) is None


def test_screenshots_show_the_table_at_both_widths(tmp_path, monkeypatch):
    repo = game.at_first_code(tmp_path / "game")
    found = repo.ok("playtest", "--screenshot")
    pictures = [Path(path).read_bytes() for path in found["screenshots"]]
    assert [struct.unpack(">I", png[16:20])[0] for png in pictures] == [1280, 390]
    assert min(map(len, pictures)) > 20_000, "an empty page would be far smaller"
    assert "broke" not in found["done"]
    assert found["next"].endswith("didp advance")

    monkeypatch.setenv("CHROME_PATH", str(tmp_path / "none"))
    assert codes(repo.refused("playtest", "--screenshot")) == ["no_browser"]
