"""A shell line as a replay."""

from pathlib import Path

from didp.engine.model.config import Check
from didp.engine.proofs.shell import verdict_on
from didp.engine.proofs.shell_line import keeping_failures
from didp.engine.replay.runs import Replay, Replayed
from didp.system.processes import run
from didp.system.scratch import Copy


def shell_replay(name: str, check: Check) -> Replay:
    def execute(copy: Copy, log: Path) -> Replayed:
        line, label = copy.translate(keeping_failures(check.run)), f"a replay of {name}"
        finished = run(
            line,
            copy.root,
            check.timeout_seconds,
            environment=copy.environment,
            log=log,
            label=label,
        )
        tail = finished.tail.replace(f"{copy.root}/", "")
        return Replayed(verdict_on(check.run, finished), tail)

    return Replay(name, check.run, execute)
