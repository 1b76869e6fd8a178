"""A game's PROJECT.md, as people type it."""

import pytest

from didp.game.design_file import add_idea, parse_design, set_answer, set_rule
from support.texts import DESIGN, TYPED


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
