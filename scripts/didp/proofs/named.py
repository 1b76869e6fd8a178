"""`named`: the round has a name."""

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem
from didp.proofs._trial import Trial


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    work = trial.work
    fix = f"Write the name after the phase's number in {work.store.path}, then run `didp advance`."
    return [HOLDS if work.round.title else unmet(Problem("no_title", "the phase has no name", fix))]
