"""`changed: PATTERN...`: what it matches differs from when the round began."""

from didp.core.claims import HOLDS, Finding, attested, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.proofs._files import WITH_LITTER, baseline
from didp.proofs._trial import Trial

USAGE = Usage('changed: "src/**"', fewest=1, most=None)


def prove(trial: Trial, patterns: list[str]) -> list[Finding]:
    return [_changed(trial, pattern) for pattern in patterns]


def _changed(trial: Trial, pattern: str) -> Finding:
    known = trial.work.ledger.baselines
    before = known.get(pattern)
    if before is None:
        return attested("this round was begun without didp, so there is nothing to compare with")
    if baseline(trial.work, pattern) not in (before, known.get(pattern + WITH_LITTER)):
        return HOLDS
    what = "no file" if pattern == "**" else f"nothing that matches {pattern}"
    fix = "Make the change, then run `didp advance`."
    if trial.work.may_skip(trial.checkpoint):
        fix += " If none is needed, run `didp advance --not-needed '<why>'`."
    return unmet(Problem("file_unchanged", f"{what} has changed since the work began", fix))
