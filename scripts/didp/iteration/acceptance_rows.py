"""The acceptance items as the helpers and the report show them."""

from typing import Any

from didp.engine.model.claims import PROVEN, Claim, strength_of
from didp.engine.model.route import Assessment
from didp.engine.registry import Role
from didp.iteration.iteration import Iteration


def acceptance_rows(work: Iteration, assessment: Assessment) -> list[dict[str, Any]]:
    """Each item of the locked spec, with its verdict and how much that shows."""
    spec, home = work.locked_document("spec"), work.checkpoint_with(Role.ACCEPTANCE)
    findings = [f for c in assessment.claims if c.id == home for f in c.findings or ()]
    rows = []
    for item in spec.acceptance if spec else ():
        own = [finding for finding in findings if finding.check == item.id]
        # That a pass shows too little is told by its strength, so it does not count as failing.
        verdict = Claim(
            item.id, item.title, True, [f for f in own if not f.evidence.get("gap")] or None
        ).verdict
        if any(f.evidence.get("gap") and f.verdict == "attested" for f in own):
            verdict = "attested"
        passes = [f for f in own if "run" in f.evidence and f.verdict == "holds"]
        strength = (
            (strength_of(own) or "passes") if passes and verdict in ("holds", "attested") else None
        )
        whys = [
            f.evidence["why"]
            for f in own
            if "why" in f.evidence
            and (strength not in PROVEN or f.evidence["strength"] == strength)
        ]
        rows.append(
            {"id": item.id, "proof": verdict, "strength": strength}
            | ({"why": whys[0]} if whys else {})
        )
    return rows
