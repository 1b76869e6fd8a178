"""The ways round the lock: `amend`, its approval, `restore`, and adopting a hand-kept lock."""

from dataclasses import replace

from didp.engine.assess import prove_checkpoint
from didp.engine.model.events import Approved
from didp.engine.proofs.asking import GATE, gate_text
from didp.engine.registry import Role
from didp.engine.session import Session
from didp.engine.transitions import (
    arrive,
    from_here_on,
    point_ahead,
    problems_of,
    require_under_way,
    withdraw,
)
from didp.iteration.actions.lock import take_lock
from didp.iteration.iteration import Iteration
from didp.iteration.ledger import AmendmentOpened, Restored
from didp.iteration.lock import commands_to_approve, drift
from didp.proving.checks import Checks
from didp.proving.snapshot import take_snapshot
from didp.system.problems import Refused, refusal
from didp.text.naming import digest


def amend(session: Session, reason: str, *, wording_only: bool) -> str:
    work = _locked(session)
    work.round.locked = False
    work.round.next_step = "Edit the spec and the plan, then have the amendment approved"
    earlier = work.ledger.amendment if work.ledger.amending is not None else None
    event = AmendmentOpened(
        summary=f"Opened an amendment: {reason}",
        reason=reason,
        wording_only=wording_only,
        snapshot=earlier.snapshot if earlier else take_snapshot(work.checkout, work.round.id),
    )
    work.record(event)
    return "The spec, the plan and the checks may be edited until a person approves them again."


def approve_amendment(work: Iteration) -> str:
    gate = work.checkpoint_with(Role.LOCK) or work.sequence[0]
    up_to_gate = work.sequence[: work.sequence.index(gate) + 1]
    passed = [id for id in up_to_gate if id in work.round.claimed]
    claims = [claim for id in passed for claim in prove_checkpoint(work, Checks("none"), id, [])]
    if problems := problems_of(claim for claim in claims if claim.failing("artifact")):
        again = "Then the person runs `didp approve` again."
        raise Refused(*(replace(p, then=again, next="didp approve") for p in problems))
    subject = "the amendment" + (", as a change of wording only" if work.only_rewords else "")
    changed, done_before = drift(work), list(work.round.tasks_done)
    work.notices += [each.diff for each in changed]
    old_spec = work.locked_document("spec")
    _lock_as_approved(work, "Locked the amended text", reason=work.ledger.amending)
    new_spec = work.locked_document("spec")
    if old_spec and new_spec and new_spec.title not in ("", old_spec.title):
        work.round.title = new_spec.title

    # What was proven after the tasks was proven against the old text.
    home = work.checkpoint_with(Role.TASKS) or gate
    later = from_here_on(work, home)[1:] if changed else []
    outdated = [home, *later] if changed and work.open_tasks() else later
    fallen = withdraw(work, [id for id in outdated if id in work.round.claimed])
    event = Approved(
        summary=f"A person approved {subject}",
        subject=subject,
        withdrawn=fallen,
        cleared=list(work.ledger.failures),
        # A person gave those approvals before the work that is open now.
        revoked=later if work.open_tasks() else [],
    )
    arrive(work, event, moving=False)
    reopened = [id for id in done_before if id in work.round.tasks_open]
    changes = f" These tasks are open again: {', '.join(reopened)}." if reopened else ""
    return f"The amendment is approved and locked.{changes}"


def adopt_lock(work: Iteration) -> str:
    _lock_as_approved(work, "A person adopted the present text as the locked one")
    return "The present text is now the locked one."


def restore(session: Session) -> str:
    work = _locked(session)
    drifted = drift(work)
    if not drifted and work.round.locked and work.ledger.amending is None:
        raise refusal("nothing_to_restore", "the locked text is unchanged", "Run `didp resume`.")
    said = []
    for each in drifted:
        path = each.locked.path
        if copy := work.keep_aside(path):
            said.append(f"The edited {path} is kept as {copy}.")
        work.files.write(path, each.locked.text)
        if each.role in work.round.artifacts:
            work.round.artifacts[each.role] = path
    work.round.locked = True
    paths = [each.locked.path for each in drifted]
    work.record(Restored(summary="Restored the locked text", files=paths))
    point_ahead(work)
    work.project.forget_config()
    return " ".join(["The locked text stands again.", *said])


def _lock_as_approved(work: Iteration, summary: str, reason: str | None = None) -> None:
    gate, lock = work.checkpoint_with(Role.LOCK), work.ledger.lock
    # A state kept by hand may lock its spec while the plan is still to be written.
    with_plan = gate in work.round.claimed or bool(lock and "plan" in lock.files)
    approved = {f"{gate}:{GATE}": digest(gate_text(work, []))} if with_plan else {}
    take_lock(work, summary, with_plan=with_plan, approved=approved, reason=reason)
    work.notices.append(commands_to_approve(work))


def _locked(session: Session) -> Iteration:
    require_under_way(work := session.work)
    if not isinstance(work, Iteration) or not work.ledger.lock:
        fix = "Edit the documents directly. `didp resume` shows the step."
        raise refusal("not_locked", "nothing is locked yet", fix)
    return work
