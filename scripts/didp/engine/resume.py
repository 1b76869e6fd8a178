"""`resume`: withdraw what is false, and put back what the present step needs."""

from dataclasses import replace

from didp.engine.assess import assess
from didp.engine.model.events import Backtracked, Corrected
from didp.engine.model.route import Assessment, decide
from didp.engine.plugins import run_actions
from didp.engine.position import Position, after_backtrack, position_of
from didp.engine.repairs import count_repairs
from didp.engine.session import Request, Session, change
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import arrive, point_ahead, problems_of, withdraw
from didp.proving.checks import Checks, Effort
from didp.system.problems import DidpError, as_warning


def resume(request: Request, task: str | None = None, effort: Effort = "quick") -> Position:
    session, assessment = change(request, lambda session: _correct(session, task), effort)
    work = session.slot.work
    if work is None or assessment is None:
        return with_suggestion(session, position_of(session, session.slot))
    if put_off := session.checks.put_off:
        minutes = max(10, round(2 * sum(put_off.values()) / 60))
        work.notices.append(
            f"Checks that may be slow have not been run. Allow each didp command {minutes} minutes."
        )
    if task:
        point_ahead(work)
    if decide(assessment).route == "backtrack" and not session.project.git.is_mid_merge():
        found = after_backtrack(session, assessment)
    else:
        found = position_of(session, session.slot, None if work.changed else assessment)
    under_way = found.round and found.decision.at and not work.workflow.plain
    found = replace(found, uncommitted=work.uncommitted()) if under_way else found
    return with_suggestion(session, _minding_the_workflow(session, work, found))


def with_suggestion(session: Session, found: Position) -> Position:
    """Not a part of every position, since finding it takes longer than `status` may."""
    if found.decision.route not in ("start", "continue"):
        return found
    slot = session.slot
    try:
        suggestion = slot.kind.suggestion(session.workflow_to_start(slot))
    except DidpError as error:  # nothing that is under way depends on it
        return replace(found, problems=[*found.problems, *map(as_warning, error.problems)])
    if not suggestion:
        return found
    command, question = suggestion
    if found.workflow != session.workflow_to_start(slot):  # its own next round comes first
        return replace(found, notices=[*found.notices, f"More work is planned: `{command}`."])
    return replace(found, next=command, ask=question)


def _minding_the_workflow(session: Session, work: LoadedRound, found: Position) -> Position:
    """Whoever asks for another workflow must not be handed the next step of this one."""
    wanted = session.workflow_to_start(session.slot)
    if not session.request.workflow or wanted == work.workflow or not session.slot.under_way:
        return found
    if wanted.default or not (advice := work.kind.advice_while_busy(work, wanted)):
        return found
    return replace(
        found,
        instructions=f"Leave this work as it is. {advice}",
        ask="Other work is under way here. Shall the new work get a worktree of its own?",
        next=f"didp resume --workflow {wanted.name}",
        read=[],
        todo=[],
    )


def _correct(session: Session, task: str | None) -> Assessment | None:
    """Returns what was found, before any correction."""
    work = session.work if task else session.slot.work
    if work is None:
        return None
    if task:
        work.kind.choose_task(work, task)
    assessment = assess(work, session.checks)
    if session.project.git.is_mid_merge():
        work.notices.append(
            "Git is in the middle of a merge or a rebase, so nothing was corrected."
        )
    elif not assessment.blockers and not assessment.is_history:
        count_repairs(work, assessment)
        work.kind.on_assessed(work, assessment)
        if decide(assessment).route == "backtrack":
            _backtrack(work, _with_foundations_back(work, assessment))
        else:
            _correct_flags(work)
            _put_back(work, work.current)
    return assessment


def _with_foundations_back(work: LoadedRound, assessment: Assessment) -> Assessment:
    """A claim that failed only for want of an earlier round's file stays, if that comes back."""
    lost = [c.id for c in assessment.claims if c.is_false and c.checkpoint not in work.sequence]
    for id in lost:
        _put_back(work, id)
    return assess(work, Checks("none")) if lost else assessment


def _backtrack(work: LoadedRound, assessment: Assessment) -> None:
    if not (false := [claim for claim in assessment.claims if claim.is_false]):
        return
    # A box whose command fails for want of those files does not hold either.
    broken = [c for c in assessment.claims if c.claimed and not c.parent and c.failing("command")]
    fallen = false if work.store.claims_in_order else [*false, *broken]
    checkpoints = {claim.checkpoint for claim in fallen} & set(work.round.claimed)
    withdrawn = withdraw(work, checkpoints, [claim.id for claim in false if claim.parent])
    if not work.is_locked:
        work.round.locked = False
    reason = "; ".join(problem.message for problem in problems_of(false)[:5])
    summary = f"Went back to {false[0].title or false[0].id}, because {reason}"
    if withdrawn:
        arrive(work, Backtracked(summary=summary, withdrawn=withdrawn, reason=reason), moving=False)


def _correct_flags(work: LoadedRound) -> None:
    round = work.round
    if round.complete and work.current:
        round.complete = False
        work.record(Corrected(summary="Set the status to In Progress: a box is open", quiet=True))
    if round.locked is not False and not work.is_locked and not work.ledger.hand_kept:
        round.locked = False
        work.record(Corrected(summary="Cleared lock flags that no lock stands behind", quiet=True))


def _put_back(work: LoadedRound, id: str | None) -> None:
    if id is None:
        return
    before = set(work.files.staged)
    run_actions(work, work.checkpoint(id).enter, moving=False)
    if made := [path for path in work.files.staged if path not in before]:
        summary = f"Laid down what was missing: {', '.join(made[:5])}"
        work.record(Corrected(summary=summary, files=made, quiet=True))
        work.notices.append(summary)
