"""What the proofs about a game share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from didp.engine.model.claims import Finding, Weakness, attested, weak
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import only_a_warning
from didp.engine.proofs.shell import job_finding
from didp.game.cards.follow import is_behind, refresh
from didp.game.runtimes.node import ToolMissing
from didp.game.runtimes.prover import is_from_starter, outdated
from didp.game.runtimes.runtime import Runtime
from didp.proving.checks import Job, MustRunUnlocked
from didp.proving.verdict import Outcome
from didp.system.problems import Problem, Refused, as_warning

_SOURCES = ["src", "**/*.ts", "**/*.vue", "**/*.json"]


def checked(
    context: ProofContext,
    name: str,
    identity: str,
    run: Callable[[], Outcome],
    paths: list[str] = _SOURCES,
) -> Finding:
    """The result of `run` for the game's present sources."""

    def execute(_: Path) -> Outcome:
        try:
            return run()
        except Refused as error:
            is_tool = isinstance(error, ToolMissing)
            return Outcome(error.problems[0], "tool" if is_tool else "command")

    job = Job(name, identity, execute, paths)
    return _sheet_finding(context, name) or job_finding(context, job)


def _sheet_finding(context: ProofContext, check: str) -> Finding | None:
    """No check counts, or runs, on outdated cards. None once the game has those of the sheet."""
    try:
        if not is_behind(context.work.project):
            return None
        if context.checks.effort == "none":
            return Finding("unchecked", check=check)
        if context.checks.holding_lock:
            raise MustRunUnlocked
        refresh(context.work.project.root)
    except Refused as refused:
        # Like a missing tool, it is no fault of the code, so no step is taken back.
        return Finding("fails", refused.problems[0], "tool")
    context.work.tree.look_again()
    return None


def weak_evidence(context: ProofContext, problem: Problem, check: str | None = None) -> Finding:
    """Report weak evidence, which a person may waive by the name `check`.

    In a phase that was kept by hand it is never more than a warning.
    """
    finding = Finding("fails", problem, check=check)
    if context.work.ledger.hand_kept:
        return only_a_warning(finding)
    return weak(finding)


def finished_without(context: ProofContext, check: str) -> bool:
    """Return True if the checkpoint was passed without this check, which then does not apply."""
    return context.claimed and check not in recorded(context, "check")


def why_not_tried(context: ProofContext, runtime: Runtime) -> Finding | None:
    """For the examples and the table, which only a game from today's starter can run."""
    if not is_from_starter(runtime):
        return attested("examples and the table are tried only in a game made from the starter")
    if not (problem := outdated(runtime)):
        return None
    excuse = attested("the game awaits `didp update-game`")
    if context.claimed or context.work.ledger.hand_kept:
        return replace(excuse, problem=as_warning(problem))
    return weak(Finding("fails", problem, "tool"), Weakness(problem, excuse.evidence, "attested"))


def recorded(context: ProofContext, key: str) -> list[Any]:
    """What this checkpoint's evidence said under `key` when it was passed."""
    rows = context.work.ledger.evidence(context.checkpoint) if context.claimed else []
    return [row[key] for row in rows if key in row]


def new_action(context: ProofContext) -> str | None:
    name = context.work.ledger.answers.get("action", "none")
    return None if name.casefold() == "none" else name
