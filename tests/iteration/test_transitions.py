"""Of all 64 pairs of phases, only eight are transitions."""

import itertools
import re
import shutil

import pytest

from didp.engine.storage.project import Project
from support.iteration import PHASES, make_ready, reach
from support.repo import Repo, codes

LEGAL = {*itertools.pairwise(PHASES), ("analysis", "planning")}
# Every verb but the corrections (task reopen, abandon and approving an amendment).
VERBS = [
    ["advance"],
    ["advance", "--not-needed", "a reason"],
    ["replan", "--reason", "a reason"],
    ["start", "Another goal"],
    ["approve"],
    ["amend", "--reason", "a reason"],
    ["restore"],
    ["task", "done", "T1"],
    ["note", "next", "skip ahead"],
    ["resume"],
]


@pytest.mark.slow
def test_only_the_listed_transitions_are_possible(repo, tmp_path):
    reach(repo, "planning")
    seen = set()
    for phase in PHASES:
        make_ready(repo, phase)
        for number, verb in enumerate(VERBS):
            copy = Repo(shutil.copytree(repo.root, tmp_path / f"{phase}-{number}"))
            copy.run(*verb)
            reached = copy.state["phase"]["name"]
            if reached != phase and copy.folder == repo.folder:
                seen.add((phase, reached))
        repo.run("advance")
    table = {pair: pair in seen for pair in itertools.product(PHASES, PHASES)}
    assert table == {pair: pair in LEGAL for pair in table}
    assert (len(table), sum(table.values())) == (64, 8)


def test_the_phase_model_is_equal_to_the_workflow(repo):
    workflow = Project(repo.root).workflow("iteration")
    rows = re.findall(r"^\| (\w+) \|(.*)\|(.*)\|$", repo.read("docs/phase_model.md"), re.MULTILINE)[
        1:
    ]
    assert [name for name, _, _ in rows] == workflow.first == PHASES
    back = {(name, point.back) for name, point in workflow.checkpoints.items() if point.back}
    assert {*itertools.pairwise(workflow.first), *back} == LEGAL
    for name, criteria, written in rows:
        point = workflow.checkpoints[name]
        assert criteria.strip() == "; ".join(point.criteria)
        assert ("specs/ID/" in written) == (point.writes.only is not None)
        assert ("fixes" in written) == bool(point.writes.ask)


def test_a_replan_is_recorded_and_keeps_the_documents(repo):
    reach(repo, "analysis")
    repo.write(repo.plan, "# Plan\nMy notes\n")
    repo.ok("replan", "--reason", "The gateway counts already")
    assert repo.state["analysis_outcome"] == {
        "replan_required": True,
        "reason": "The gateway counts already",
    }
    assert "The gateway counts already" in repo.run("resume").out
    repo.ok("advance")
    assert repo.state["analysis_outcome"]["replan_required"] is False
    assert repo.read(repo.plan) == "# Plan\nMy notes\n"


def test_a_replan_flag_set_by_hand_takes_effect_at_the_next_advance(repo):
    make_ready(reach(repo, "analysis"), "analysis")
    flag = "analysis_outcome:\n  replan_required: true\n  reason: Too slow\n"
    repo.write("iteration_state.yaml", repo.read("iteration_state.yaml") + flag)
    assert repo.ok("advance")["at"] == "planning"
    assert repo.events()[-1]["reason"] == "Too slow"


@pytest.mark.parametrize("phase", ["planning", "implementation"])
def test_a_replan_from_another_phase_is_refused(repo, phase):
    before = reach(repo, phase).contents()
    assert codes(repo.refused("replan", "--reason", "why not")) == ["illegal_transition"]
    assert repo.contents() == before


def test_without_auto_advance_every_transition_waits(repo):
    repo.edit("iteration_state.yaml", "auto_advance: true", "auto_advance: false")
    reach(repo, "planning")
    assert repo.position() == ("resume", "planning", None)
    assert "section_empty" in codes(repo.refused("approve"))
    make_ready(repo, "planning")
    assert repo.position() == ("wait", "planning", None)
    assert codes(repo.refused("advance")) == ["approval_required"]
    repo.ok("approve")
    repo.ok("advance")
    make_ready(repo, "analysis")
    assert codes(repo.refused("advance")) == ["approval_required"]


def test_an_exit_criterion_that_a_person_added_needs_their_approval(repo):
    make_ready(reach(repo, "planning"), "planning")
    repo.edit("iteration_state.yaml", "exit_criteria:\n", "exit_criteria:\n  - Legal has read it\n")
    assert "Legal has read it" in repo.ok("status")["ask"]
    repo.refused("advance")
    repo.ok("approve")
    repo.ok("advance")
    assert "Legal has read it" in repo.state["entry_criteria_met"]
    assert "Legal has read it" not in repo.state["exit_criteria"]


def test_with_no_approvals_configured_the_lock_is_still_taken(repo):
    repo.edit(".didp/config.yaml", "[spec_lock]", "[]")
    reach(repo, "spec_lock").ok("advance")
    assert repo.state["constraints"]["spec_locked"] is True
    assert repo.state["phase_progress"]["pending_tasks"] == ["T1", "T2"]
