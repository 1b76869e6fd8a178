"""`locked`: a lock was taken on the way out of this checkpoint."""

from didp.engine.model.claims import HOLDS, Finding, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.system.problems import Problem

USAGE = Usage(documents=True)


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    # Whether the text still matches is for a person to settle, so it is no part of this claim.
    if context.work.ledger.lock or not context.claimed:
        return [HOLDS]
    fix = "Run `didp resume` to go back to where the lock is taken."
    return [unmet(Problem("not_locked", "the spec and the plan were never locked", fix))]
