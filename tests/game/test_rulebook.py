"""Each rule has one present text, and the rulebook tells them in the order of play."""

import pytest

from didp.engine.storage.project import Project
from didp.game.cards.workbook import Workbook
from didp.game.printing.rulebook import chapters_of
from didp.game.rules import present_rules
from support import game
from support.repo import codes

pytestmark = pytest.mark.slow
ACTIONS = "src/rules/actions.ts"
ASSUMED = "Each player starts with 4 coins. Tied players share the win. Nobody may pass."


def rulebook(repo):
    chapters = chapters_of(present_rules(Project(repo.root)), Workbook())
    return {title: [rule.text for rule in rules] for title, rules in chapters}


def doubted(repo):
    """Go to the last step, and return the keys of the rules that it asks about."""
    while repo.ok("status")["at"] != "ready_for_playtest":
        if repo.run("advance").status:
            repo.ok("advance", "--not-needed", "it is done")
    todo = repo.ok("status")["todo"]
    return [each["detail"].split()[-1] for each in todo if each["code"] == "rule_outdated"]


@pytest.fixture
def traded(finished):
    """A game with a number in an answer, and one in a feature's rule."""
    finished.edit("PROJECT.md", "**Theme:**", f"**Assumed:** {ASSUMED}\n**Theme:**")
    finished.write(ACTIONS, "export const STARTING_COINS = 4\nexport const FEE = 4\n")
    feature = "## Feature: Kite trading\n- **fee:** Pay four shells to swap kites\n\n"
    finished.edit("PROJECT.md", "## Deferred Ideas", f"{feature}## Deferred Ideas")
    finished.write("src/ui/Table.vue", "<template><p /></template>\n")
    game.be_strict(finished)
    return finished


def test_the_rulebook_has_the_chapters_of_a_rulebook(traded):
    assert list(rulebook(traded).items()) == [
        ("The idea", ["Kites over a beach"]),
        ("The pieces", ["Cards: Gusts"]),
        ("Setting up", ["Each player starts with 4 coins."]),
        (
            "A turn",
            ["Sequential", "All have flown", "Nobody may pass.", "Pay four shells to swap kites"],
        ),
        ("The end", ["The wind drops"]),
        ("The score", ["Tied players share the win."]),
    ]


def test_a_tweak_replaces_the_rule_that_it_changes_and_undo_puts_it_back(traded):
    before = rulebook(traded)
    traded.ok("start", "Start with six coins")
    traded.write(ACTIONS, "export const STARTING_COINS = 6\nexport const FEE = 2\n")
    assert "rule_outdated" in codes(traded.refused("tweak"))
    assert doubted(traded) == ["assumed", "kite_trading/fee"]

    traded.ok("rule", "assumed", ASSUMED.replace("4", "six"))
    traded.ok("rule", "kite_trading/fee", "Pay two shells to swap kites")
    assert doubted(traded) == []
    design, history = traded.read("PROJECT.md"), traded.read("HISTORY.md")
    assert not any(old in design for old in ("4 coins", "four shells", "**tweak:**"))
    assert "4 coins" in history and "**Replaced:** Fee: Pay four shells" in history
    assert rulebook(traded)["Setting up"] == ["Each player starts with six coins."]
    assert rulebook(traded)["A turn"][-1] == "Pay two shells to swap kites"
    after = rulebook(traded)

    traded.ok("undo")
    assert rulebook(traded) == before
    traded.ok("redo")
    assert rulebook(traded) == after


def test_a_feature_that_changes_how_ties_end_leaves_one_rule_for_them(traded):
    traded.ok("start", "No shared wins")
    found = traded.ok("advance")
    assert "PROJECT.md" in found["read"] and "didp rule" in traded.ok("resume")["instructions"]
    traded.ok("note", "decision", "Coins, since shells are hidden")
    assert "**Decided:** Coins, since shells are hidden" in traded.ok("resume")["notices"]
    traded.ok("answer", "tiebreak", "Most coins wins a tie")
    traded.ok("answer", "fee", "No fee for the last player")
    assert doubted(traded) == ["assumed", "kite_trading/fee"]

    traded.ok("rule", "assumed", ASSUMED.replace("Tied players share the win. ", ""))
    traded.ok("rule", "kite_trading/fee", "--stands")
    assert doubted(traded) == []
    assert "Tied players share the win." not in rulebook(traded)["The score"]
    assert "Most coins wins a tie" in rulebook(traded)["The score"]
    traded.ok("rule", "kite_trading/fee", "--drop")
    assert "kite_trading/fee" not in traded.ok("rule")["rules"]
    assert codes(traded.refused("rule", "kite/fee", "Free", status=2)) == ["unknown_key"]
