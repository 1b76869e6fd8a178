"""A game's STATE.md and PROJECT.md, as people type them."""

import re

import pytest

from didp.checklist import state_file as checklist
from didp.game.design_file import add_idea, parse_design, set_answer, set_rule
from didp.text.decoding import FormatError
from support.texts import CHECKLIST, DESIGN, STEPS

TYPED = {
    "plain labels": lambda t: t.replace("**", ""),
    "colon outside": lambda t: t.replace(":**", "**:"),
    "lower case": lambda t: t.replace("In Progress", "in-progress").replace("Phase", "phase"),
    "stars": lambda t: t.replace("- [x]", "* [X]").replace("- [ ]", "+ [ ]"),
    "numbers": lambda t: t.replace("- [", "1. ["),
    "dots": lambda t: t.replace("- [", "• ["),
    "cramped": lambda t: t.replace("- [", "-[").replace("## ", "##").replace("[x] ", "[x]"),
    "hard spaces": lambda t: t.replace("- [", "-\xa0[").replace("## ", "##\xa0"),
    "heading levels": lambda t: t.replace("## ", "#### "),
    "underlined headings": lambda t: re.sub(r"## (.*)", r"\1\n---", t),
    "notes on headings": lambda t: t.replace("## Progress", "## 2. 📋 Progress (this week)"),
    "a title above": lambda t: "For Tuesday\n\n# Notes\n" + t,
    "blank lines": lambda t: t.replace("\n", "\n\n"),
    "tabs": lambda t: t.replace("\n-", "\n\t-").replace("** ", "**\t"),
    "all indented": lambda t: t.replace("\n", "\n    "),
    "notes": lambda t: t.replace("selected", "selected: yes ✅").replace("ket\n*", "ket ← new\n*"),
    "joined by a formatter": lambda t: t.replace("\n**Status", " **Status"),
    "wrapped by a formatter": lambda t: t.replace(
        " Market\n**Status:** In ", "\nMarket **Status:** In\n"
    ),
    "bold values": lambda t: re.sub(r":\*\* (.*)", r": \1**", t),
    "fields in a list": lambda t: t.replace("\n**", "\n- **"),
    "folded away": lambda t: t.replace("## Progress\n", "## Progress\n<details>\n"),
    "an example": lambda t: t.replace("\n## Last", "```\n- [x] Code compiles\n```\n## Last"),
    "a comment": lambda t: t.replace("\n## Last", "<!--\n- [x] Code compiles\n-->\n## Last"),
    "another section": lambda t: t + "\n## Progress last month\n- [x] Code compiles\n",
}


def reading(text):
    state = checklist.parse_checklist(text)
    marks = [[box.ticked for box in state.boxes if box.is_for(step)] for step in STEPS]
    return state.number, state.name, state.complete, marks, state.last_action


@pytest.mark.parametrize("style", TYPED)
def test_a_typed_checklist_reads_and_edits_like_the_clean_one(style):
    text = TYPED[style](CHECKLIST)
    assert text != CHECKLIST
    assert reading(text) == (
        3,
        "Night Market",
        False,
        [[True], [False], [False]],
        "Chose the market",
    )
    text = checklist.set_status(checklist.set_box(text, "Code compiles", True), True)
    assert reading(text)[2:4] == (True, [[True], [False], [True]])
    text = checklist.begin_phase(text, 4, "Fog", STEPS, STEPS)
    assert reading(text) == (4, "Fog", False, [[False]] * 3, "Chose the market")


@pytest.mark.parametrize("note", ["(not yet)", "← TODO", "- doesn't", "?", "❌", ": no", "partly"])
def test_a_note_can_take_a_tick_back_until_didp_ticks_the_box(note):
    text = CHECKLIST.replace("[ ] Code compiles", f"[x] Code compiles {note}")
    assert reading(text)[3][2] == [False]
    ticked = checklist.set_box(text, "Code compiles", True)
    assert reading(ticked)[3][2] == [True]
    assert note in ticked


def test_names_and_harmless_notes_leave_a_tick_alone():
    text = CHECKLIST.replace("Night Market", "Broken Oars").replace(
        "selected", "selected: Broken Oars"
    )
    text = text.replace("[ ] Code compiles", "[x] Code compiles (no errors)\n- [x] Nothing fails")
    boxes = checklist.parse_checklist(text, ["Nothing fails"]).boxes
    assert [box.ticked for box in boxes] == [True, False, True, True]


@pytest.mark.parametrize("status", ["COMPLETED ✅", "Done", "Complete (2 May)", "Complete ← play"])
def test_ways_to_say_complete(status):
    assert checklist.parse_checklist(CHECKLIST.replace("In Progress", status)).complete


@pytest.mark.parametrize(
    "status",
    [
        "Complete (not yet)",
        "Complete ← almost",
        "Complete?",
        "Not complete",
        "Incomplete",
        "~~Complete~~",
        "Complete once it runs",
        "Complete / In Progress",
        "",
    ],
)
def test_an_unclear_status_is_refused_with_its_line(status):
    with pytest.raises(FormatError) as refused:
        checklist.parse_checklist(CHECKLIST.replace("In Progress", status))
    assert (refused.value.code, refused.value.line) == ("bad_status", 5)


def test_finishing_sets_an_outdated_note_aside():
    text = checklist.set_status(CHECKLIST.replace("In Progress", "In Progress, half way"), True)
    assert checklist.parse_checklist(text).complete
    assert "half way" in text


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("In Progress\n", "In Progress\nStatus: Complete\n", "ambiguous", 6),
        ("3 - Night", "2.5 - Night", "bad_phase", 4),
        ("- [ ] Rules", "```\n- [ ] Rules", "unclosed_fence", 9),
        ("- [ ] Rules", "<!-- later\n- [ ] Rules", "unclosed_comment", 9),
        ("- [ ] Rules", "<<<<<<< HEAD\n- [ ] Rules", "conflict", 9),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(old, new, code, line):
    with pytest.raises(FormatError) as refused:
        checklist.parse_checklist(CHECKLIST.replace(old, new))
    assert (refused.value.code, refused.value.line) == (code, line)


def test_odd_marks_and_unknown_or_missing_boxes_are_named_and_not_counted(repo):
    boxes = "- [~] Feature selected\n- [-] Rules implemented\n- [x] Snacks bought\n"
    repo.write("STATE.md", re.sub(r"(- \[.*\n)+", boxes, CHECKLIST))
    repo.write("PROJECT.md", DESIGN)
    found = repo.ok("status")
    assert not any(checkpoint["claimed"] for checkpoint in found["checkpoints"])
    warnings = " ".join(p["message"] for p in found["problems"] if p["severity"] == "warning")
    assert all(name in warnings for name in ("[~]", "[-]", "snacks bought", "Code compiles"))


@pytest.mark.parametrize("style", ["plain labels", "colon outside", "stars", "cramped", "dots"])
def test_a_typed_design_reads_like_the_clean_one(style):
    design = parse_design(TYPED[style](DESIGN))
    assert design.answers == {
        "name": "Lantern Race",
        "idea": "Boats carry lanterns downstream",
        "win": "First to the bridge",
        "components": "Board: A river\nDice: Two",
        "turns": "In turn",
        "round_end": "All have rowed",
        "game_end": "A boat arrives",
    }
    assert [(i.text, i.done) for i in design.ideas] == [
        ("Whirlpools", False),
        ("Night Market", True),
    ]


def test_a_wrapped_answer_is_read_and_replaced_whole():
    wrapped = DESIGN.replace("carry lanterns", "carry\nlanterns:")
    assert parse_design(wrapped).answers["idea"] == "Boats carry lanterns: downstream"
    assert set_answer(wrapped, "idea", "Boats carry lanterns downstream") == DESIGN


def test_features_with_similar_names_keep_their_own_rules():
    design = parse_design(
        set_rule(set_rule(DESIGN, "Phase shift", "a", "1"), "Phase lock", "a", "2")
    )
    assert [design.feature(name).rules["a"] for name in ("Phase shift", "Phase lock")] == ["1", "2"]


def test_a_new_idea_is_one_new_line():
    assert add_idea(DESIGN, "Fog") == DESIGN + "- [ ] Fog\n"


def test_a_feature_is_not_taken_for_the_title_of_a_design_without_one():
    design = parse_design(set_rule("Only notes so far.\n", "Fog", "cost", "2"))
    assert (design.answers, design.feature("Fog").rules) == ({}, {"cost": "2"})


def test_a_new_line_does_not_run_into_an_underlined_heading():
    text = set_answer("# Fog\n## Identity\nCore Mechanics\n---\n", "win", "Most lanterns")
    assert parse_design(text).answers["win"] == "Most lanterns"


def test_a_status_in_an_odd_spelling_can_still_be_set():
    text = checklist.set_status(CHECKLIST.replace("In Progress", "In Pro-gress"), True)
    assert checklist.parse_checklist(text).complete
