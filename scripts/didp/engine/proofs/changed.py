"""`changed: PATTERN...`: what it matches differs from when the round began."""

from didp.engine.model.claims import HOLDS, Finding, attested, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import WITH_CHECK_OUTPUTS, baseline
from didp.system.problems import Problem

USAGE = Usage('changed: "src/**"', fewest=1, most=None)


def prove(context: ProofContext, patterns: list[str]) -> list[Finding]:
    return [_changed(context, pattern) for pattern in patterns]


def _changed(context: ProofContext, pattern: str) -> Finding:
    known = context.work.ledger.baselines
    before = known.get(pattern)
    if before is None:
        return attested("this round was begun without didp, so there is nothing to compare with")
    if baseline(context.work, pattern) not in (before, known.get(pattern + WITH_CHECK_OUTPUTS)):
        return HOLDS
    what = "no file" if pattern == "**" else f"nothing that matches {pattern}"
    fix = "Make the change, then run `didp advance`."
    if context.work.may_skip(context.checkpoint):
        fix += " If none is needed, run `didp advance --not-needed '<why>'`."
    return unmet(Problem("file_unchanged", f"{what} has changed since the work began", fix))
