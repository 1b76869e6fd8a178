"""`committed`: git has every change, apart from didp's own records."""

from didp.core.claims import HOLDS, Finding, attested, unmet
from didp.core.problems import Problem
from didp.proofs._trial import Trial


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    work = trial.work
    if not work.project.git.present:
        return [attested("there is no git repository")]
    # It was true when the checkpoint was left; later steps are free to edit again.
    if trial.claimed and trial.checkpoint in work.ledger.passed:
        return [HOLDS]
    if not (paths := work.uncommitted()):
        return [HOLDS]
    fix = "Commit them, then run `didp advance`."
    return [unmet(Problem("uncommitted", f"not committed: {', '.join(paths[:8])}", fix))]
