"""What the proofs about a game share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from didp.core.claims import Finding
from didp.core.problems import Refused
from didp.engines.node import ToolMissing
from didp.proofs._checks import Job, Outcome
from didp.proofs._files import absence, missing_file
from didp.proofs._trial import Trial

RULES = "src/rules/*.ts"
SOURCES = ["src", "**/*.ts", "**/*.vue", "**/*.json"]


def checked(trial: Trial, name: str, identity: str, run: Callable[[], Outcome]) -> Finding:
    """The result of `run` for the game's present sources."""

    def execute(_: Path) -> Outcome:
        try:
            return run()
        except Refused as error:
            return Outcome(
                error.problems[0], "tool" if isinstance(error, ToolMissing) else "command"
            )

    return trial.checks.finding(trial.work, Job(name, identity, execute, SOURCES))


def recorded(trial: Trial, key: str) -> list[Any]:
    """What this checkpoint's evidence said under `key` when it was passed."""
    event = trial.work.ledger.passed.get(trial.checkpoint, {}) if trial.claimed else {}
    return [row[key] for row in event.get("evidence", ()) if key in row]


def lost_files(trial: Trial) -> list[Finding]:
    paths = [path for paths in recorded(trial, "files") for path in paths]
    return [missing_file(path, why) for path in paths if (why := absence(trial.work, path))]


def new_action(trial: Trial) -> str | None:
    name = trial.work.ledger.answers.get("action", "none")
    return None if name.casefold() == "none" else name
