"""What the agent may run without asking, besides editing files."""

from didp.engine.registry import Role, proofs_providing
from didp.engine.session import Request, read
from didp.install.integrations.claude import EVERYDAY
from didp.iteration.iteration import Iteration
from didp.proving.checks import Checks

# A run begins no work and has nobody to play. An amendment only leads to a person's question.
VERBS = [*(verb for verb in EVERYDAY if verb not in ("start", "playtest")), "amend"]


def granted_lines(request: Request) -> list[str]:
    """The shell lines that didp itself runs. Those of a spec or a plan count once it is locked."""
    work = read(request, Checks("none")).work
    lines = [check.run for check in work.config.named_checks().values()]
    for id in work.sequence:
        for arguments in proofs_providing(work.checkpoint(id), Role.COMMANDS):
            lines += map(work.place, arguments)
    spec = work.locked_document("spec") if isinstance(work, Iteration) else None
    for entry in (*(spec.acceptance if spec else ()), *work.tasks()):
        lines += entry.commands
    return list(dict.fromkeys(lines))
