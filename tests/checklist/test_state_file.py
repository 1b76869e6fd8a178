"""STATE.md, as people type it."""

import re

import pytest

from didp.checklist import state_file as checklist
from didp.text.decoding import FormatError
from support.texts import CHECKLIST, DESIGN, STEPS, TYPED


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


def test_a_status_in_an_odd_spelling_can_still_be_set():
    text = checklist.set_status(CHECKLIST.replace("In Progress", "In Pro-gress"), True)
    assert checklist.parse_checklist(text).complete
