"""`command: LINE...`: each shell line exits with 0."""

from didp.engine.model.claims import Finding
from didp.engine.model.config import Check
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import shell_finding

USAGE = Usage("command: make test", fewest=1, most=None)


def prove(context: ProofContext, lines: list[str]) -> list[Finding]:
    names = command_names(context.checkpoint, lines)
    return [shell_finding(context, n, Check(line)) for n, line in zip(names, lines, strict=True)]


def command_names(checkpoint: str, lines: list[str]) -> list[str]:
    numbered = [f"{checkpoint}.{number}" for number in range(1, len(lines) + 1)]
    return [checkpoint] if len(lines) == 1 else numbered
