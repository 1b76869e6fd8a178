"""The route for each state that a game's folder can be found in."""

import shutil
import subprocess
import sys

import pytest

from support import game
from support.game import DESIGN, FIRST, LAST, state, where
from support.interview import interview
from support.node import ROOT, game_folder
from support.repo import codes

BLOCK = """## Picking Up Where We Left Off

**Phase:** 2 - Tangled lines
**Last Action:** Agreed how lines tangle

**Done:**
- [x] Feature selected
- [x] Mini-interview complete

**Remaining:**
- [ ] Rules implemented
- [ ] UI implemented
- [ ] Code compiles
- [ ] Ready for playtest

Continuing with the rules...

---"""
BY_HAND = (
    state(ticked=2)
    .replace("## ", "### ")
    .replace("**Phase:**", "Phase:")
    .replace("- [x] Feature selected", "* [X] feature selected: Tangled lines")
    + "\n### Notes\n```\n- [x] Rules implemented\n```\n"
)


@pytest.fixture
def kept(tmp_path):
    """A game that was begun without didp."""
    repo = game.folder(tmp_path / "game")
    repo.write("PROJECT.md", DESIGN)
    repo.write("src/rules/actions.ts", "export const fly = Action.create('fly')\n")
    repo.write("src/ui/Table.vue", "<template><p /></template>\n")
    return repo


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (state(1), ("resume", "interview_complete")),
        (state(2), ("resume", "feature_selected")),
        (state(2, 2), ("resume", "rules_implemented")),
        (BY_HAND, ("resume", "rules_implemented")),
        (state(2, 5, titles=FIRST + LAST), ("resume", "feature_selected")),
        (state(2, 4), ("missing_tool", "code_compiles")),
        (state().replace("In Progress", "In Progress\n**Status:** Complete"), ("recover", None)),
        ("# Kite Race - Design State\n", ("recover", None)),
    ],
)
def test_a_state_file_gives_its_route(kept, text, expected):
    kept.write("STATE.md", text)
    assert where(kept) == expected


def test_no_files_is_start_and_a_lone_design_is_recover(kept):
    assert where(kept) == ("recover", None)
    kept.delete("PROJECT.md")
    assert where(kept) == ("start", None)


def test_the_block_is_exact(kept):
    kept.write("STATE.md", state(2, 2))
    kept.write("PROJECT.md", DESIGN + "\n## Tangled lines\nCrossed kites lose a turn.\n")
    assert BLOCK in kept.run("resume").out


def test_a_later_phase_with_the_first_ones_boxes_gets_its_own(kept):
    kept.write("STATE.md", state(2, 5, titles=FIRST + LAST))
    kept.ok("advance")
    assert "- [x] Feature selected\n- [ ] Mini-interview" in kept.read("STATE.md")
    assert "Code generated" not in kept.read("STATE.md")


def test_a_templates_placeholder_is_no_answer(kept):
    kept.write("STATE.md", state(1))
    kept.write("PROJECT.md", DESIGN.replace("All have flown", "[From interview]"))
    assert codes(kept.refused("advance")) == ["section_empty"]


def test_missing_files_withdraw_only_their_box(kept):
    kept.write("STATE.md", state(2, 4))
    kept.delete("src/rules/actions.ts")
    block = kept.run("resume").out.split("--- The rest")[0]
    assert "Going back to the rules" in block
    assert "- src/rules/actions.ts is missing" in block
    assert "- [ ] Rules implemented\n- [x] UI implemented" in kept.read("STATE.md")


def test_a_lost_design_is_put_back_and_not_asked_again(tmp_path):
    repo = interview(game.folder(tmp_path / "game"))
    repo.ok("note", "idea", "A crab")
    design = repo.read("PROJECT.md")
    repo.delete("PROJECT.md")
    found = repo.ok("resume")
    assert (found["route"], found["at"], found["ask"]) == ("backtrack", "interview_complete", None)
    assert repo.read("PROJECT.md") == design


@pytest.mark.slow
def test_a_second_status_needs_no_markdown_parser(kept):
    kept.write("STATE.md", state(2, 2))
    script = (
        f"import sys; sys.path.insert(0, {str(ROOT / 'scripts')!r}); from didp.cli import main;"
        "main(['status'], through_launcher=True); print('markdown_it' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script], cwd=kept.root) for _ in "12"]
    assert [run.split()[-1] for run in runs] == [b"True", b"False"]


@pytest.mark.slow
def test_the_rows_that_need_the_type_checker(kept):
    shutil.rmtree(kept.root / "src")
    game_folder(kept.root)
    game.write_own_rules(kept)
    for text, expected in [
        (state(1, 3), ("resume", "code_compiles")),
        (state(2, 6), ("resume", "ready_for_playtest")),
        (state(2, 5, "Complete", FIRST + LAST), ("continue", None)),
        (state(2, 5, "Complete"), ("resume", "ready_for_playtest")),
    ]:
        kept.write("STATE.md", text)
        assert where(kept) == expected
    assert "**Status:** In Progress" in kept.read("STATE.md")

    kept.write("STATE.md", state(2, 6, "Complete"))
    kept.write("src/rules/slip.ts", "export const count: number = 'three'\n")
    assert where(kept) == ("repair", "code_compiles")
    assert "[ ]" not in kept.read("STATE.md")
    kept.delete("src/rules/slip.ts")
    assert where(kept, "status")[0] != "backtrack"
    assert where(kept) == ("continue", None)


def test_a_boardsmith_game_without_a_design_is_asked_about_and_not_called_a_sample(tmp_path):
    repo = game.folder(tmp_path / "game")
    repo.write("boardsmith.json", "{}")
    assert repo.ok("resume", "--workflow", "game")["ask"] is None
    repo.write("src/rules/game.ts", "export class Kites {}\n")
    said = repo.run("resume", "--workflow", "game").out
    assert "Next (person): There is a BoardSmith game in this folder already." in said
    found = interview(repo).ok("advance")
    assert found["at"] == "code_generated"
    assert "Its rules are built on" in " ".join(repo.ok("resume")["notices"])
    assert repo.read("src/rules/game.ts") == "export class Kites {}\n"
