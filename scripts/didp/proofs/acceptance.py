"""`acceptance`: the locked spec's checks pass, and a person has seen its manual items."""

from didp.core.claims import Finding, attested
from didp.core.config import Check
from didp.core.workflow import Usage
from didp.proofs._asking import approval
from didp.proofs._shell import shell_finding
from didp.proofs._trial import Trial

USAGE = Usage(documents=True)


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    spec = trial.work.locked_document("spec")
    if spec is None:
        return [Finding("unchecked")]
    findings = []
    for item in spec.acceptance:
        findings += [shell_finding(trial, item.id, Check(command)) for command in item.get("check")]
        if item.get("manual"):
            subject = f"{item.id} as met ({item.title})"
            findings.append(approval(trial, item.id, [item.title, item.fields], subject))
    return findings or [attested("the spec lists no acceptance items that didp can read")]
