"""`approve`: record a person's yes for what is asked at present, and for nothing else."""

from didp.engine.assess import assess
from didp.engine.model.claims import Ask
from didp.engine.model.route import Assessment, decide
from didp.engine.proofs.command import command_names
from didp.engine.session import Session
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import blocker_problems, problems_of, require_under_way
from didp.iteration.amend import adopt_lock, approve_amendment
from didp.iteration.blockers import ADOPTION, AMENDMENT
from didp.iteration.lock import commands_to_approve
from didp.system.problems import Refused, refusal


def approve(session: Session, reason: str | None) -> str:
    work = session.work
    assessment = assess(work, session.checks)
    blocked_on = {finding.ask.key for finding in assessment.blockers if finding.ask}
    if AMENDMENT in blocked_on:
        return approve_amendment(work)
    if ADOPTION in blocked_on:
        return adopt_lock(work)
    if assessment.blockers:
        raise Refused(*blocker_problems(assessment))

    # Allowing more repairs must not pass for a yes to anything else.
    asks = [] if decide(assessment).stuck else _ready_asks(assessment)
    cleared = list(work.ledger.failures)
    if not asks and not cleared:
        raise _nothing_to_approve(assessment)
    said = "; ".join(ask.subject for ask in asks) or "more attempts at the repair"
    approved = {ask.key: ask.digest for ask in asks}
    facts = {"approved": approved, "cleared": cleared or None, "reason": reason}
    work.record("approve", f"A person approved {said}", **facts)
    if asks and not work.open_tasks():
        work.round.next_step = "It is approved, so advance"
    if asks and work.current == work.checkpoint_with(proof="locked"):
        work.notices.append(commands_to_approve(work))
    return f"Approved {said}."


def waive(session: Session, name: str, reason: str) -> str:
    work = session.work
    require_under_way(work)
    if name not in (names := _waivable(work)):
        message = (
            f"there is no check `{name}` to waive (there are: {', '.join(names[:20]) or 'none'})"
        )
        raise refusal("unknown_check", message, "Run `didp validate` to see what fails.")
    work.record(
        "waive", f"A person waived {name}: {reason}", check=name, reason=reason, cleared=[name]
    )
    return f"{name} is waived for this round. It shows as attested, also in the record."


def _ready_asks(assessment: Assessment) -> list[Ask]:
    gate = assessment.open_checkpoint
    if gate is None or any(claim.is_false for claim in assessment.claims):
        return []
    asks = [finding.ask for finding in gate.failing("person") if finding.ask]
    ready = not gate.failing("artifact", "command", "tool")
    return [ask for ask in asks if ready or ask.key.startswith(f"{gate.id}:drop ")]


def _nothing_to_approve(assessment: Assessment) -> Refused:
    gate = assessment.open_checkpoint
    if gate and gate.failing("person"):
        claims = [claim for claim in assessment.claims if claim.claimed or claim is gate]
        return Refused(*(p for p in problems_of(claims) if p.code != "approval_required"))
    return refusal("nothing_to_approve", "nothing is waiting for approval", "Run `didp resume`.")


def _waivable(work: LoadedRound) -> list[str]:
    spec = work.locked_document("spec")
    names = list(work.config.checks) if work.checkpoint_with(proof="checks") else []
    names += [entry.id for entry in (*(spec.acceptance if spec else ()), *work.tasks())]
    for id in work.sequence:
        for proof, lines in work.checkpoint(id).proof_uses():
            names += command_names(id, lines) if proof == "command" else []
    return names
