"""`command: LINE...`: each shell line exits with 0."""

from didp.core.claims import Finding
from didp.core.config import Check
from didp.core.workflow import Usage
from didp.proofs._shell import shell_finding
from didp.proofs._trial import Trial

USAGE = Usage("command: make test", fewest=1, most=None)


def prove(trial: Trial, lines: list[str]) -> list[Finding]:
    names = command_names(trial.checkpoint, lines)
    return [shell_finding(trial, n, Check(line)) for n, line in zip(names, lines, strict=True)]


def command_names(checkpoint: str, lines: list[str]) -> list[str]:
    numbered = [f"{checkpoint}.{number}" for number in range(1, len(lines) + 1)]
    return [checkpoint] if len(lines) == 1 else numbered
