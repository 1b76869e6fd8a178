"""Hold each claim of a round against its proofs."""

from dataclasses import replace

from didp.engine.model.claims import HOLDS, Claim, Finding, attested, unmet
from didp.engine.model.document import Entry
from didp.engine.model.ledger import Event
from didp.engine.model.route import Assessment
from didp.engine.model.workflow import COMPLETE
from didp.engine.plugins import proof_named
from didp.engine.proofs.asking import approval
from didp.engine.proofs.check_runner import Checks
from didp.engine.proofs.context import ProofContext
from didp.engine.storage.loaded_round import LoadedRound
from didp.iteration.blockers import adoption_blockers, lock_blockers
from didp.iteration.proofs.merged import is_merged
from didp.iteration.proofs.tasks import TaskProofs
from didp.system.problems import Refused


def assess(work: LoadedRound, checks: Checks) -> Assessment:
    # A formatter among the checks outdates what passed before it. Each check's runs are bounded.
    while True:
        edits_seen = checks.edits_seen
        assessment = _assess_once(work, checks)
        if checks.edits_seen == edits_seen:
            return assessment


def _assess_once(work: LoadedRound, checks: Checks) -> Assessment:
    if is_history(work):
        return Assessment(_history(work), current=None)
    finished_by_hand = _finished_by_hand(work)
    blockers = [] if finished_by_hand else lock_blockers(work)
    adoption = [] if finished_by_hand else adoption_blockers(work)
    if blockers or adoption or finished_by_hand:
        checks = Checks("none")

    claims = _lost_foundations(work, checks)
    looking = True
    for id in work.sequence:
        due = looking and (id in work.round.claimed or id == work.current)
        found = prove_checkpoint(work, checks, id, claims) if due else _unseen(work, id)
        claims += found
        # In a linear store, all that follows a false claim falls with it.
        looking = looking and not (work.store.linear and any(claim.is_false for claim in found))
    if not any(claim.is_false for claim in claims):
        blockers += adoption
    claims += _resting(work, reached=work.round.complete and looking)
    return Assessment(claims, work.current, blockers, work.ledger.failures)


def is_history(work: LoadedRound) -> bool:
    """Once a linear round has ended, the code moves on freely and nothing is proven again."""
    if not work.store.linear:
        return False
    return (work.round.complete and work.sequence[-1] in work.ledger.passed) or has_landed(work)


def has_landed(work: LoadedRound) -> bool:
    """All that was left was the merge, and it has happened, whatever the state file says."""
    *before, last = work.sequence
    return (
        work.current in (last, None)
        and work.checkpoint(last).uses("merged")
        and all(map(work.ledger.vouches_for, before))
        and not work.ledger.vouches_for(last)
        and is_merged(work)
    )


def prove_checkpoint(
    work: LoadedRound, checks: Checks, id: str, earlier: list[Claim]
) -> list[Claim]:
    """The checkpoint's claim, followed by those of its tasks."""
    checkpoint = work.checkpoint(id)
    context = ProofContext(work, checks, id, earlier)
    findings: list[Finding] = []
    for name, arguments in _proof_uses(work, id):
        prove = proof_named(work, name, id)
        try:
            found = prove(context, [work.place(each) for each in arguments])
        except Refused as unreadable:  # a document that cannot be read proves nothing
            found = [unmet(problem, applies_to_adopted=True) for problem in unreadable.problems]
        findings += _as_they_count(work, id, found)
        if any(f.fails_by("artifact") or (name == "above" and not f.passes) for f in findings):
            context = replace(
                context, checks=Checks("none")
            )  # a run could only repeat the bad news
    if id == work.current:
        findings += [
            approval(context, f"criterion {line}", line, f"this exit criterion as met ({line})")
            for line in added_criteria(work)
        ]
    if context.claimed and (event := work.ledger.passed.get(id, {})).get("not_needed"):
        findings = _lost_since(event, findings) or [attested(f"not needed: {event['not_needed']}")]
    claim = Claim(id, checkpoint.title, context.claimed, findings)
    if not checkpoint.uses("tasks"):
        return [claim]
    proofs = TaskProofs(replace(context, checks=checks))
    done, next_tasks = set(work.round.tasks_done), work.open_tasks()[:1]
    tasks = [
        prove_task(proofs, task) if task.id in done or task in next_tasks else _idle(work, id, task)
        for task in proofs.tasks
    ]
    return [claim, *tasks]


def prove_task(proofs: TaskProofs, task: Entry) -> Claim:
    findings = _as_they_count(proofs.work, task.id, proofs.prove(task))
    done = task.id in proofs.work.round.tasks_done
    return Claim(task.id, task.title, done, findings, proofs.context.checkpoint)


def added_criteria(work: LoadedRound) -> list[str]:
    """The exit criteria that a person wrote into the state file."""
    ours = {line for point in work.workflow.checkpoints.values() for line in point.criteria}
    return [line for line in work.round.criteria if line not in ours | work.ledger.criteria]


def _proof_uses(work: LoadedRound, id: str) -> list[tuple[str, list[str]]]:
    checkpoint = work.checkpoint(id)
    gates = work.workflow.approvals if work.config.approvals is None else work.config.approvals
    gated = (id in gates or not work.round.auto_advance) and not checkpoint.uses("approved")
    return [*checkpoint.proof_uses(), *([("approved", [])] if gated else [])]


def _as_they_count(work: LoadedRound, id: str, findings: list[Finding]) -> list[Finding]:
    """Apply waivers, and take on trust what was claimed before didp could have proven it."""

    def counted(finding: Finding) -> Finding:
        if finding.check in work.ledger.waivers:
            return attested(f"waived: {work.ledger.waivers[finding.check]}", finding.check)
        if finding.passes or finding.applies_to_adopted or id not in work.ledger.inherited:
            return finding
        if finding.fails_by("artifact") or finding.fails_by("person") or _finished_by_hand(work):
            return attested("claimed in a state that was kept by hand")
        return finding

    return [counted(finding) for finding in findings]


def _lost_since(skip: Event, findings: list[Finding]) -> list[Finding]:
    """A step that needed no change still rests on the files that were there."""
    absent = skip.get("absent", ())
    return [
        f
        for f in findings
        if f.problem and f.problem.code == "file_missing" and f.problem.file not in absent
    ]


def _finished_by_hand(work: LoadedRound) -> bool:
    return work.store.linear and work.round.complete and work.sequence[-1] in work.ledger.inherited


def _lost_foundations(work: LoadedRound, checks: Checks) -> list[Claim]:
    """Checkpoints of the first round that this one rests on, if they no longer hold."""
    ids = [id for id in work.workflow.rests_on if id not in work.sequence]
    claims = [replace(prove_checkpoint(work, checks, id, [])[0], claimed=True) for id in ids]
    return [claim for claim in claims if claim.is_false]


def _unseen(work: LoadedRound, id: str) -> list[Claim]:
    checkpoint = work.checkpoint(id)
    tasks = work.tasks() if checkpoint.uses("tasks") else []
    claim = Claim(id, checkpoint.title, id in work.round.claimed)
    return [claim, *(_idle(work, id, task) for task in tasks)]


def _idle(work: LoadedRound, parent: str, task: Entry) -> Claim:
    if task.id in work.ledger.dropped:
        why = attested(f"dropped: {work.ledger.dropped[task.id]}")
        return Claim(task.id, task.title, True, [why], parent)
    return Claim(task.id, task.title, task.id in work.round.tasks_done, None, parent)


def _history(work: LoadedRound) -> list[Claim]:
    def as_proven(claim: Claim) -> Claim:
        event = work.ledger.passed.get(claim.id, {})
        on_trust = [row["attested"] for row in event.get("evidence", ()) if "attested" in row]
        on_trust += ["kept by hand"] * (claim.id in work.ledger.inherited)
        findings = claim.findings or [attested(why) for why in on_trust] or [HOLDS]
        return replace(claim, claimed=True, findings=findings)

    claims = [as_proven(claim) for id in work.sequence for claim in _unseen(work, id)]
    return claims + _resting(work, reached=True)


def _resting(work: LoadedRound, *, reached: bool) -> list[Claim]:
    if COMPLETE not in work.workflow.checkpoints:
        return []
    claimed = reached or work.round.complete
    return [Claim(COMPLETE, work.checkpoint(COMPLETE).title, claimed, [HOLDS] if reached else None)]
