"""`locked`: a lock was taken on the way out of this checkpoint."""

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.proofs._trial import Trial

USAGE = Usage(documents=True)


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    # Whether the text still matches is for a person to settle, so it is no part of this claim.
    if trial.work.ledger.lock or not trial.claimed:
        return [HOLDS]
    fix = "Run `didp resume` to go back to where the lock is taken."
    return [unmet(Problem("not_locked", "the spec and the plan were never locked", fix))]
