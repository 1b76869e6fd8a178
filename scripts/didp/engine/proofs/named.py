"""`named`: the round has a name."""

from didp.engine.model.claims import HOLDS, Finding, unmet
from didp.engine.proofs.context import ProofContext
from didp.system.problems import Problem


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    work = context.work
    fix = f"Write the name after the phase's number in {work.store.path}, then run `didp advance`."
    return [HOLDS if work.round.title else unmet(Problem("no_title", "the phase has no name", fix))]
