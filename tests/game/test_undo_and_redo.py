"""`undo` takes out the feature and nothing else, and `redo` brings it back."""

import pytest

from didp.engine.session import Request, change
from didp.engine.storage.project import Project
from didp.game.actions.phases import finish
from didp.game.rules import present_rules
from support.repo import codes
from support.workbook import harbour_tabs, save

pytestmark = pytest.mark.slow
ACTIONS = "src/rules/actions.ts"
EXAMPLE = "src/rules/examples/storms.ts"
FIRST = "export const fly = 1\n\n// one\n// two\n// three\n"
STORM = "export const storm = 2\n"


def declare_playable(repo):
    """As the last step does. The bots cannot play these few lines."""

    def verb(session):
        work = session.work
        work.round.claimed, work.round.complete = list(work.sequence), True
        finish(work, True)

    change(Request(repo.root, "game"), verb)


def files(repo):
    left_out = (".didp/", "STATE.md")
    return {path: data for path, data in repo.contents().items() if not path.startswith(left_out)}


def examples(repo):
    return [text for rule in present_rules(Project(repo.root)) for text in rule.examples]


@pytest.fixture
def stormy(finished):
    """Its second phase has changed one file, added two and deleted a picture."""
    finished.write(ACTIONS, FIRST)
    finished.write("src/ui/sun.svg", "<svg/>")
    finished.ok("start", "Storms")
    finished.ok("answer", "when", "At dusk")
    finished.ok("answer", "turns", "All at once")
    finished.ok("example", "when", "Ann flies at dusk, and is soaked")
    finished.write(EXAMPLE, "// soaked\n")
    finished.write(ACTIONS, FIRST + STORM)
    finished.write("src/ui/Storm.vue", "<template>Storm</template>\n")
    finished.delete("src/ui/sun.svg")
    declare_playable(finished)
    return finished


def test_the_feature_goes_and_the_picture_stays(stormy):
    stormy.write("src/ui/kite.png", "a picture")
    before = files(stormy)

    found = stormy.ok("undo")
    assert found["phase"] == "1 - Initial Generation"
    assert found["done"].splitlines()[1:5] == [
        f"Changed: {ACTIONS}, PROJECT.md.",
        f"Removed: {EXAMPLE}, src/ui/Storm.vue.",
        "Brought back: src/ui/sun.svg.",
        "Left as they are: src/ui/kite.png.",
    ]
    assert (stormy.read(ACTIONS), stormy.read("src/ui/kite.png")) == (FIRST, "a picture")
    assert not (stormy.root / "src/ui/Storm.vue").exists()
    assert examples(stormy) == []

    found = stormy.ok("redo")
    assert (found["phase"], found["answers"]["when"]) == ("2 - Storms", "At dusk")
    assert examples(stormy) == ["Ann flies at dusk, and is soaked"]
    assert "**Status:** Complete" in stormy.read("STATE.md")
    assert files(stormy) == before | {"src/ui/sun.svg": b"<svg/>"}
    assert codes(stormy.refused("redo")) == ["nothing_to_redo"]


def test_what_was_written_by_hand_outlives_both(stormy):
    stormy.edit("PROJECT.md", "The wind drops", "The wind drops\n\nOr night falls.")
    stormy.ok("undo")
    stormy.edit(ACTIONS, "fly = 1", "fly = 9")
    stormy.write("src/ui/sketch.css", "p {}\n")
    stormy.edit("PROJECT.md", "At dusk", "At dusk\n\nAsk Ben about hail.")
    stormy.ok("note", "idea", "Gulls")

    stormy.ok("redo")
    assert stormy.read(ACTIONS) == FIRST.replace("= 1", "= 9") + STORM
    assert stormy.read("src/ui/sketch.css") == "p {}\n"
    design = stormy.read("PROJECT.md")
    for text in ("Or night falls.", "Ask Ben about hail.", "- [ ] Gulls", "All at once"):
        assert text in design
    assert "tried and removed" not in design + stormy.read("HISTORY.md")


def test_an_edit_that_cannot_stay_is_named(stormy):
    stormy.ok("undo")
    stormy.write(ACTIONS, FIRST + "export const hail = 3\n")
    assert (
        f"could not stay in these, and are in .didp/versions: {ACTIONS}"
        in (stormy.ok("redo")["done"])
    )
    assert stormy.read(ACTIONS) == FIRST + STORM


def test_a_damaged_history_is_named(stormy):
    for command in ("undo", "redo"):
        history = stormy.read("HISTORY.md")
        stormy.write("HISTORY.md", f"<<<<<<< HEAD\n{history}")
        assert [each.get("file") for each in stormy.refused(command)] == ["HISTORY.md"]
        stormy.write("HISTORY.md", history)
        stormy.ok(command)


def test_a_title_that_markdown_has_to_escape_is_marked_too(finished):
    finished.ok("start", "Storms • hail")
    finished.ok("example", "when", "Ann is soaked")
    finished.ok("undo")
    assert examples(finished) == []
    finished.ok("redo")
    assert examples(finished) == ["Ann is soaked"]


def test_several_steps_back_and_forth(stormy):
    stormy.ok("answer", "cost", "One gust")
    stormy.ok("example", "1", "Ann pays, and stays dry")
    stormy.write(ACTIONS, FIRST + STORM + "export const cost = 1\n")
    unfinished = files(stormy), stormy.ok("status")["at"]
    assert "cost" not in stormy.ok("undo")["answers"]
    assert examples(stormy) == ["Ann flies at dusk, and is soaked"]
    assert stormy.ok("undo")["phase"] == "1 - Initial Generation"

    assert "cost" not in stormy.ok("redo")["answers"]
    assert stormy.read(ACTIONS) == FIRST + STORM
    assert stormy.ok("redo")["answers"]["cost"] == "One gust"
    assert stormy.read(ACTIONS).encode() == unfinished[0][ACTIONS]
    assert stormy.ok("status")["at"] == unfinished[1]
    assert examples(stormy) == ["Ann pays, and stays dry"]

    stormy.ok("undo")
    stormy.ok("answer", "cost", "Two gusts")
    assert codes(stormy.refused("redo")) == ["moved_on"]


def test_the_cards_follow_their_sheet_whatever_is_undone(stormy):
    stormy.write("src/cards.csv", "Name,Cost\nGust,1\n")
    stormy.ok("cards", "src/cards.csv")
    stormy.write("src/cards.csv", "Name,Cost\nGust,70\n")

    for command in ("undo", "redo"):
        assert "Your sheet src/cards.csv was not touched" in stormy.ok(command)["done"]
        assert stormy.read("src/cards.csv") == "Name,Cost\nGust,70\n"
        assert "70" in stormy.read("src/rules/cards.json")


def test_the_tabs_that_a_feature_changed_come_back_with_their_present_numbers(finished):
    finished.edit("tsconfig.json", '["es5"]', '["es2019"], "resolveJsonModule": true')
    tabs = harbour_tabs()
    del tabs["Tokens"]
    finished.ok("cards", save(finished, tabs))
    types = finished.read("src/rules/sheetTables.ts"), finished.read("src/rules/cards.ts")
    finished.ok("start", "No more events")
    finished.ok("cards", "--unlink", "--tab", "Events", "--tab", "Goods")
    finished.ok("cards", "harbour.xlsx", "--tab", "Events")
    changed = finished.read("src/rules/sheetTables.ts"), finished.read("src/rules/cards.ts")
    assert changed[0] != types[0] and changed[1] != types[1]
    tabs["Events"][1][2] = 70
    save(finished, tabs)

    finished.ok("undo")
    assert (finished.read("src/rules/sheetTables.ts"), finished.read("src/rules/cards.ts")) == types
    assert '"loss": 70' in finished.read("src/rules/sheetTables.json")
    finished.ok("redo")
    assert (
        finished.read("src/rules/sheetTables.ts"),
        finished.read("src/rules/cards.ts"),
    ) == changed

    tabs["Places"][0][-1] = "Income"
    finished.ok("cards", save(finished, tabs), "--accept")
    assert "tab Places, row 1, column Income" in finished.ok("undo")["done"]
    assert finished.read("src/rules/sheetTables.ts") == types[0]
