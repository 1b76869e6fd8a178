"""What the proofs about a game share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from didp.engine.model.claims import Finding
from didp.engine.proofs.check_runner import Job, Outcome
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, missing_file
from didp.game.runtimes.node import ToolMissing
from didp.system.problems import Refused

RULES = "src/rules/*.ts"
SOURCES = ["src", "**/*.ts", "**/*.vue", "**/*.json"]


def checked(context: ProofContext, name: str, identity: str, run: Callable[[], Outcome]) -> Finding:
    """The result of `run` for the game's present sources."""

    def execute(_: Path) -> Outcome:
        try:
            return run()
        except Refused as error:
            return Outcome(
                error.problems[0], "tool" if isinstance(error, ToolMissing) else "command"
            )

    return context.checks.finding(context.work, Job(name, identity, execute, SOURCES))


def recorded(context: ProofContext, key: str) -> list[Any]:
    """What this checkpoint's evidence said under `key` when it was passed."""
    rows = context.work.ledger.evidence(context.checkpoint) if context.claimed else []
    return [row[key] for row in rows if key in row]


def lost_files(context: ProofContext) -> list[Finding]:
    paths = [path for paths in recorded(context, "files") for path in paths]
    return [missing_file(path, why) for path in paths if (why := absence(context.work, path))]


def new_action(context: ProofContext) -> str | None:
    name = context.work.ledger.answers.get("action", "none")
    return None if name.casefold() == "none" else name
