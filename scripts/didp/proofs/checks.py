"""`checks: [NAME...]`: the project's own checks pass; all of them, unless some are named."""

from didp.core.claims import Finding, attested, unmet
from didp.core.problems import located
from didp.core.workflow import Usage
from didp.proofs._shell import shell_finding
from didp.proofs._trial import Trial
from didp.stores.project import CONFIG_PATH

USAGE = Usage("checks: test", most=None)


def prove(trial: Trial, names: list[str]) -> list[Finding]:
    checks = trial.work.config.named_checks()
    findings = [
        shell_finding(trial, name, checks[name]) if name in checks else _unknown(name)
        for name in names or checks
    ]
    return findings or [attested(f"the project has no checks in {CONFIG_PATH}")]


def _unknown(name: str) -> Finding:
    fix = "Add it under `checks`."
    return unmet(located("unknown_check", CONFIG_PATH, None, f"there is no check `{name}`", fix))
