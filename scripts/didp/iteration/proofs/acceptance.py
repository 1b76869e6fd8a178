"""`acceptance`: the locked spec's checks pass, and a person has seen its manual items."""

from didp.engine.model.claims import Finding, attested
from didp.engine.model.config import Check
from didp.engine.proofs.asking import approval
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import shell_finding
from didp.iteration.iteration import Iteration


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    spec = context.work.locked_document("spec")
    if spec is None:
        return [Finding("unchecked")]
    findings = []
    for item in spec.acceptance:
        findings += [
            shell_finding(context, item.id, Check(command)) for command in item.get("check")
        ]
        if item.get("manual"):
            subject = f"{item.id} as met ({item.title})"
            findings.append(approval(context, item.id, [item.title, item.fields], subject))
    return findings or [attested("the spec lists no acceptance items that didp can read")]
