"""The two ways in which the position changes: a claim is made, or claims are withdrawn."""

from collections.abc import Iterable
from typing import Any

from didp.engine.assess import added_criteria, is_history
from didp.engine.model.claims import Claim
from didp.engine.model.route import Assessment
from didp.engine.model.workflow import COMPLETE
from didp.engine.plugins import do_chores
from didp.engine.storage.loaded_round import LoadedRound
from didp.system.problems import Problem, refusal


def arrive(work: LoadedRound, kind: str, summary: str, *, moving: bool, **facts: Any) -> None:
    """Record the event that led to the present checkpoint, and do that one's chores."""
    id = work.current or COMPLETE
    checkpoint = work.workflow.checkpoints.get(id)
    criteria = checkpoint.criteria if checkpoint else []
    work.round.criteria = [*criteria, *added_criteria(work)]
    work.record(kind, summary, criteria=criteria or None, **facts)
    point_ahead(work)
    if checkpoint:
        do_chores(work, checkpoint.enter, id, moving=moving)


def point_ahead(work: LoadedRound) -> None:
    checkpoint = work.workflow.checkpoints.get(work.current or COMPLETE)
    if checkpoint is None:
        work.round.next_step = work.workflow.ask_continue
    elif checkpoint.uses("tasks") and (tasks := work.open_tasks()):
        work.round.next_step = f"{tasks[0].id} {tasks[0].title}".strip()
    else:
        work.round.next_step = checkpoint.next or checkpoint.title


def withdraw(work: LoadedRound, checkpoints: Iterable[str], tasks: Iterable[str] = ()) -> list[str]:
    """Take claims back, and return all that fell."""
    round, fallen, reopened = work.round, set(checkpoints), set(tasks)
    if work.store.linear and fallen:
        fallen = set(work.sequence[min(map(work.sequence.index, fallen)) :])
    withdrawn = [id for id in work.sequence if id in fallen]
    round.claimed = [id for id in round.claimed if id not in fallen]
    if withdrawn:
        round.complete, round.criteria_met = False, []
    if reopened:
        wanted = {*round.tasks_open, *reopened}
        round.tasks_open = [task.id for task in work.tasks() if task.id in wanted]
        round.tasks_done = [id for id in round.tasks_done if id not in reopened]
    return [*withdrawn, *sorted(reopened)]


def from_here_on(work: LoadedRound, checkpoint: str) -> list[str]:
    return work.sequence[work.sequence.index(checkpoint) :]


def evidence_of(claim: Claim) -> list[dict[str, Any]]:
    return [finding.evidence for finding in claim.findings or () if finding.evidence]


def problems_of(claims: Iterable[Claim]) -> list[Problem]:
    """Why these claims do not pass."""
    findings = [f for claim in claims for f in claim.findings or () if not f.passes]
    problems = list(dict.fromkeys(finding.problem for finding in findings if finding.problem))
    if findings and not problems:
        return [Problem("unchecked", "a check has no current result", "Run `didp validate`.")]
    return problems


def blocker_problems(assessment: Assessment) -> list[Problem]:
    return [finding.problem for finding in assessment.blockers if finding.problem]


def require_under_way(work: LoadedRound) -> None:
    if work.current is None or is_history(work):
        message = f"{work.store.path} says that this work is complete"
        fix = "Run `didp resume`, which checks that and says what is next."
        raise refusal("already_complete", message, fix)
