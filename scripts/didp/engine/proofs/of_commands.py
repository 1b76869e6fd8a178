"""Proofs that run shell lines."""

from didp.engine.model.claims import Finding, attested, unmet
from didp.engine.model.config import Check
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import shell_finding
from didp.engine.storage.project import CONFIG_PATH
from didp.system.problems import located


def command(context: ProofContext, lines: list[str]) -> list[Finding]:
    """Each shell line exits with 0."""
    names = command_names(context.checkpoint, lines)
    return [shell_finding(context, n, Check(line)) for n, line in zip(names, lines, strict=True)]


def command_names(checkpoint: str, lines: list[str]) -> list[str]:
    numbered = [f"{checkpoint}.{number}" for number in range(1, len(lines) + 1)]
    return [checkpoint] if len(lines) == 1 else numbered


def checks(context: ProofContext, names: list[str]) -> list[Finding]:
    """The project's own checks pass; all of them, unless some are named."""
    known = context.work.config.named_checks()
    findings = [
        shell_finding(context, name, known[name]) if name in known else _unknown(name)
        for name in names or known
    ]
    return findings or [attested(f"the project has no checks in {CONFIG_PATH}")]


def _unknown(name: str) -> Finding:
    fix = "Add it under `checks`."
    return unmet(located("unknown_check", CONFIG_PATH, None, f"there is no check `{name}`", fix))
