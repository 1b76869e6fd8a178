"""`above`: every earlier checkpoint of the round holds."""

from didp.engine.model.claims import HOLDS, Finding
from didp.engine.proofs.context import ProofContext


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    # The earlier claim names the problem; this one only shares its fate.
    findings = [finding for claim in context.earlier for finding in claim.findings or ()]
    return [
        Finding(f.verdict, cause=f.cause, applies_to_adopted=True) for f in findings if not f.passes
    ] or [HOLDS]
