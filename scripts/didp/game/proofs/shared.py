"""What the proofs about a game share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from didp.engine.model.claims import Finding, attested
from didp.engine.proofs.check_runner import Job, Outcome
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, missing_file
from didp.game.proofs.sheet import sheet_finding
from didp.game.runtimes.node import ToolMissing
from didp.game.runtimes.prover import is_from_starter, outdated
from didp.game.runtimes.runtime import Runtime
from didp.system.problems import Problem, Refused, as_warning

RULES = "src/rules/*.ts"
SOURCES = ["src", "**/*.ts", "**/*.vue", "**/*.json"]


def checked(
    context: ProofContext,
    name: str,
    identity: str,
    run: Callable[[], Outcome],
    paths: list[str] = SOURCES,
) -> Finding:
    """The result of `run` for the game's present sources."""

    def execute(_: Path) -> Outcome:
        try:
            return run()
        except Refused as error:
            return Outcome(
                error.problems[0], "tool" if isinstance(error, ToolMissing) else "command"
            )

    job = Job(name, identity, execute, paths)
    return sheet_finding(context, name) or context.checks.finding(context.work, job)


def if_strict(context: ProofContext, problem: Problem, check: str | None = None) -> Finding:
    """Refused under `strict`, and otherwise reported. A person may waive it by `check`."""
    if context.work.strict and not context.work.ledger.hand_kept:
        return Finding("fails", problem, check=check)
    return Finding("holds", as_warning(problem))


def finished_without(context: ProofContext, check: str) -> bool:
    """A phase that ended before didp had this check stays finished."""
    return context.claimed and check not in recorded(context, "check")


def why_not_tried(context: ProofContext, runtime: Runtime) -> Finding | None:
    """For the examples and the table, which only a game from today's starter can run."""
    if not is_from_starter(runtime):
        return attested("examples and the table are tried only in a game made from the starter")
    if not (problem := outdated(runtime)):
        return None
    if context.work.strict and not context.claimed and not context.work.ledger.hand_kept:
        return Finding("fails", problem, "tool")
    return replace(attested("the game awaits `didp update-game`"), problem=as_warning(problem))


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
