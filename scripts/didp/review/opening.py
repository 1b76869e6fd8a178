"""Begin a review, once every check passes."""

from contextlib import suppress

from didp.engine.assess import assess
from didp.engine.model.route import Assessment
from didp.engine.proofs.context import ProofContext
from didp.engine.registry import Role
from didp.engine.session import Session
from didp.engine.transitions import blocker_problems, require_under_way
from didp.iteration.changes import changes_since
from didp.iteration.iteration import Iteration
from didp.iteration.ledger import REVIEW, ReviewOpened
from didp.iteration.provers import prover_for
from didp.proving.change import BaselineUnavailable
from didp.proving.snapshot import take_snapshot
from didp.review.brief import write_brief
from didp.review.proof import MOST_REVIEWS
from didp.system.problems import Problem, Refused, refusal
from didp.text.naming import digest

_BRIEF = "review"


def work_to_review(session: Session) -> Iteration:
    require_under_way(work := session.work)
    home = work.checkpoint_with(Role.REVIEW)
    if not isinstance(work, Iteration) or home is None:
        message = f"the workflow {work.workflow.name} has no review"
        raise refusal("no_review", message, "Run `didp resume` for the present step.")
    if work.current != home:
        message = f"a review is made in {home}, and the work is in {work.current}"
        raise refusal("wrong_phase", message, "Run `didp resume` for the present step.")
    return work


def brief_of_open_review(session: Session) -> str | None:
    """For a reviewer who was cut off, or asks again. Their own tests may fail by now."""
    work = work_to_review(session)
    if not (opened := work.ledger.open_review):
        return None
    context = ProofContext(work, session.checks, work.current or "", [])
    with suppress(BaselineUnavailable):
        if not prover_for(context, changes_since(work, opened.snapshot)).changed_code():
            return work.project.cache.load(_BRIEF).get(digest(opened.snapshot))
    return None


def open_review(session: Session, reviewer: str | None = None) -> str:
    """Note the files as they are, so that the reviewer's tests can be told. Return the brief."""
    work = work_to_review(session)
    if work.ledger.reviews_of_this_spec >= MOST_REVIEWS:
        message = f"this work has had its {MOST_REVIEWS} reviews"
        raise refusal("reviews_used_up", message, "Run `didp advance`.", "didp advance")
    assessment = assess(work, session.checks)
    if problems := blocker_problems(assessment) or _in_the_way(assessment):
        message = "the work is not ready for a review"
        fix = "A reviewer stops here, and passes this on to the author."
        raise Refused(Problem("not_ready", message, fix), *problems)
    brief, snapshot = write_brief(work, assessment), take_snapshot(work.checkout, work.round.id)
    work.project.cache.store(_BRIEF, {digest(snapshot): brief})
    work.record(
        ReviewOpened(summary="A review began", snapshot=snapshot, reviewer=reviewer, quiet=True)
    )
    return brief


def _in_the_way(assessment: Assessment) -> list[Problem]:
    """A manual item can wait until the review is over, since a finding may change the work."""
    failing = (f for claim in assessment.claims for f in claim.findings or () if not f.passes)
    problems = (
        finding.problem
        for finding in failing
        if finding.check != REVIEW and (not finding.ask or finding.ask.comes_first)
    )
    return list(dict.fromkeys(filter(None, problems)))
