"""`checks: [NAME...]`: the project's own checks pass; all of them, unless some are named."""

from didp.engine.model.claims import Finding, attested, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import shell_finding
from didp.engine.storage.project import CONFIG_PATH
from didp.system.problems import located

USAGE = Usage("checks: test", most=None)


def prove(context: ProofContext, names: list[str]) -> list[Finding]:
    checks = context.work.config.named_checks()
    findings = [
        shell_finding(context, name, checks[name]) if name in checks else _unknown(name)
        for name in names or checks
    ]
    return findings or [attested(f"the project has no checks in {CONFIG_PATH}")]


def _unknown(name: str) -> Finding:
    fix = "Add it under `checks`."
    return unmet(located("unknown_check", CONFIG_PATH, None, f"there is no check `{name}`", fix))
