"""The table of routes, walked without a disk."""

import pytest

from didp.engine.model.claims import HOLDS, Claim, Finding
from didp.engine.model.ledger import Failure
from didp.engine.model.route import Assessment, Decision, decide

MISSING = Finding("fails", cause="artifact")
RED = Finding("fails", cause="command", check="test")
NO_TOOL = Finding("fails", cause="tool", check="test")
UNAPPROVED = Finding("fails", cause="person")
UNCHECKED = Finding("unchecked", check="test")


def assessment(first, second, third, **more):
    """Two claimed checkpoints and an open one."""
    claims = [
        Claim("a", "", True, first),
        Claim("b", "", True, second),
        Claim("c", "", False, third),
    ]
    return Assessment(claims, "c", **more)


@pytest.mark.parametrize(
    ("findings", "route", "at"),
    [
        (([HOLDS], [HOLDS], [MISSING]), "resume", "c"),
        (([HOLDS], [HOLDS], [RED]), "resume", "c"),
        (([HOLDS], [UNCHECKED], [HOLDS]), "resume", "c"),
        (([HOLDS], [HOLDS], [MISSING, UNAPPROVED]), "resume", "c"),
        (([HOLDS], [HOLDS], [UNCHECKED, UNAPPROVED]), "resume", "c"),
        (([HOLDS], [RED], [HOLDS]), "repair", "b"),
        (([HOLDS], [RED], [UNAPPROVED]), "repair", "b"),
        (([RED], [NO_TOOL], [HOLDS]), "missing_tool", "b"),
        (([NO_TOOL], [MISSING], [HOLDS]), "backtrack", "b"),
        (([MISSING], [MISSING], [UNAPPROVED]), "backtrack", "a"),
        (([HOLDS], [UNAPPROVED], [HOLDS]), "backtrack", "b"),
        (([HOLDS], [HOLDS], [HOLDS, UNAPPROVED]), "wait", "c"),
    ],
)
def test_the_first_rule_that_applies_wins(findings, route, at):
    assert decide(assessment(*findings)) == Decision(route, at)


def test_a_blocker_comes_before_a_false_claim():
    assert decide(assessment([MISSING], [HOLDS], [HOLDS], blockers=[UNAPPROVED])).route == "wait"


def test_a_complete_round_continues_only_while_it_holds():
    assert decide(Assessment([Claim("a", "", True, [HOLDS])], None)).route == "continue"
    assert decide(Assessment([Claim("a", "", True, [RED])], None)).route == "repair"


@pytest.mark.parametrize(
    ("attempts", "expected"),
    [
        (1, Decision("repair", "b")),
        (2, Decision("repair", "b", rebuild=True)),
        (3, Decision("wait", "b", stuck="test")),
    ],
)
def test_repairs_are_bounded(attempts, expected):
    failures = {"test": Failure("content", attempts)}
    assert decide(assessment([HOLDS], [RED], [HOLDS], failures=failures)) == expected


def test_a_red_task_is_a_repair_only_once_no_task_is_open():
    def with_tasks(second_done):
        tasks = [Claim("T1", "", True, [RED], "a"), Claim("T2", "", second_done, [HOLDS], "a")]
        return decide(Assessment([Claim("a", "", False, [HOLDS]), *tasks], "a"))

    assert with_tasks(second_done=False) == Decision("resume", "a", "T2")
    assert with_tasks(second_done=True) == Decision("repair", "a", "T1")
