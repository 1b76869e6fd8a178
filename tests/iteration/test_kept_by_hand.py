"""A state file that didp did not write opens where it says it is."""

import pytest

from support.repo import codes

STATE = """\
# Mind the payments module.
iteration:
  id: ITER-2026-02-02-B
  session_scope: single-session
  started_at: 2026-02-02
  last_updated: 2026-02-03
  tracker: PAY-007
phase:
  name: {phase}
  entered_at: 2026-02-03
  auto_advance: true
  locked: {locked}
phase_progress:
  summary: >
    Refunds are designed; the
    ledger is next.
  completed_tasks:
    - Sketch the refund flow
  pending_tasks:
    - Post refunds to the ledger
artifacts:
  workflow_contract: docs/workflow_contract.md
  spec: design/refunds.md
  implementation_plan: design/refunds-plan.md
  roadmap: docs/roadmap.md
  git_ingest: ingests/2026-02-02.txt
constraints:
  spec_locked: {locked}
  implementation_plan_locked: {locked}
  scope_changes_allowed: {open}
entry_criteria_met: []
exit_criteria: []
handoff_notes:
  risks: []
  decisions:
    - Refund to the original card
  next_recommended_action: >
    Post refunds to the ledger.
"""


def keep_by_hand(repo, phase, locked=False):
    flags = {"locked": str(locked).lower(), "open": str(not locked).lower()}
    repo.write("iteration_state.yaml", STATE.format(phase=phase, **flags))
    repo.write("design/refunds.md", "Customers can get their money back.\n")
    repo.write("design/refunds-plan.md", "First the flow, then the ledger.\n")
    repo.write("ingests/2026-02-02.txt", "app.py\n")
    return repo


def test_it_opens_unchanged_and_what_cannot_be_proven_is_attested(repo):
    before = keep_by_hand(repo, "analysis").contents()
    found = repo.ok("resume")
    assert (found["route"], found["at"]) == ("resume", "analysis")
    assert found["checkpoints"][0]["proof"] == "attested"
    assert repo.contents() == before


def test_a_write_keeps_comments_unknown_keys_and_free_text_tasks(repo):
    keep_by_hand(repo, "analysis").ok("note", "risk", "Partial refunds")
    before = set(STATE.format(phase="analysis", locked="false", open="true").splitlines())
    lost = before - set(repo.read("iteration_state.yaml").splitlines())
    assert lost == {"  last_updated: 2026-02-03", "  risks: []"}
    assert repo.position() == ("resume", "analysis", None)


def test_the_artifacts_of_its_finished_phases_must_exist(repo):
    keep_by_hand(repo, "analysis").delete("design/refunds.md")
    assert repo.position() == ("backtrack", "planning", None)


def test_a_claimed_lock_is_adopted_and_the_iteration_can_be_finished(repo):
    keep_by_hand(repo, "implementation", locked=True)
    assert repo.position("resume")[0] == "wait"
    assert codes(repo.refused("advance")) == ["lock_unknown"]
    found = repo.ok("approve")
    assert found["next"] == ".didp/didp task done 'Post refunds to the ledger'"

    repo.edit("design/refunds.md", "can", "cannot")
    assert codes(repo.refused("validate")) == ["lock_broken"]
    repo.ok("restore")
    repo.ok("task", "done", "Post refunds to the ledger")
    for _ in range(3):
        repo.ok("advance")
    repo.commit()
    assert repo.position() == ("continue", None, None)
    assert "Sketch the refund flow: done" in repo.read(f"{repo.folder}/archive.md")


def test_a_finished_one_lets_the_next_begin(repo):
    keep_by_hand(repo, "complete", locked=True).write("app.py", "BROKEN\n")
    assert repo.position("resume") == ("continue", None, None)
    repo.ok("validate")
    assert repo.ok("start", "Vouchers")["at"] == "planning"
    assert repo.read("iteration_state.yaml").startswith("# Mind the payments module.")


@pytest.mark.parametrize("helper", ["status", "resume"])
def test_one_of_our_own_without_its_journal_is_a_recover(repo, helper):
    repo.ok("start", "Rate limiting")
    repo.delete(f"{repo.folder}/journal.jsonl")
    assert repo.position(helper) == ("recover", None, None)


def test_the_notes_of_a_finished_one_outlive_the_next_start(repo):
    keep_by_hand(repo, "complete", locked=True).ok("start", "Vouchers")
    assert "Refund to the original card" in repo.read("specs/ITER-2026-02-02-B/journal.jsonl")


def test_a_dropped_task_in_free_text_can_be_reopened(repo):
    task = "Post refunds to the ledger"
    keep_by_hand(repo, "implementation", locked=True).ok("approve")
    repo.ok("task", "drop", task, "--reason", "Later")
    assert repo.ok("task", "reopen", task, "--reason", "Now after all")["task"] == task


def test_a_wish_to_approve_each_step_outlives_a_rebuild_from_git(repo):
    keep_by_hand(repo, "planning")
    repo.commit()
    repo.edit("iteration_state.yaml", "auto_advance: true", "auto_advance: false\n<<<<<<< HEAD")
    repo.ok("recover")
    assert repo.state["phase"]["auto_advance"] is False
