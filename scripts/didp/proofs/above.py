"""`above`: every earlier checkpoint of the round holds."""

from didp.core.claims import HOLDS, Finding
from didp.proofs._trial import Trial


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    # The earlier claim names the problem; this one only shares its fate.
    findings = [finding for claim in trial.earlier for finding in claim.findings or ()]
    return [Finding(f.verdict, cause=f.cause, firm=True) for f in findings if not f.passes] or [
        HOLDS
    ]
