"""`committed`: git has every change, apart from didp's own records."""

from didp.engine.model.claims import HOLDS, Finding, attested, unmet
from didp.engine.proofs.context import ProofContext
from didp.system.problems import Problem


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    work = context.work
    if not work.project.git.present:
        return [attested("there is no git repository")]
    # It was true when the checkpoint was left; later steps are free to edit again.
    if context.claimed and context.checkpoint in work.ledger.passed:
        return [HOLDS]
    if not (paths := work.uncommitted()):
        return [HOLDS]
    fix = "Commit them, then run `didp advance`."
    return [unmet(Problem("uncommitted", f"not committed: {', '.join(paths[:8])}", fix))]
