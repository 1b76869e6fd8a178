"""Hand an iteration's work to proving."""

from collections.abc import Iterable

from didp.engine.model.claims import Finding
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import command_of, shell_finding
from didp.iteration.changes import own_changes, work_files
from didp.iteration.iteration import Iteration
from didp.proving.change import Change
from didp.proving.prover import Prover
from didp.proving.terms import Command, Settings


def prover_for(
    context: ProofContext[Iteration], change: Change | None = None, unlocked: Iterable[Command] = ()
) -> Prover:
    """Of the work since the start, unless another change is given. Raises BaselineUnavailable."""
    work, config = context.work, context.work.config
    change = change or own_changes(work)
    commands = (*project_checks(work), *planned_checks(work), *unlocked)
    lines = dict.fromkeys(each.line for each in commands)
    settings = Settings(tuple(lines), tuple(config.tests), config.prepare, config.services)
    return Prover(context.checks, change.only(work_files(work, change)), settings)


def project_checks(work: Iteration) -> list[Command]:
    return [command_of(name, check) for name, check in work.config.named_checks().items()]


def planned_checks(work: Iteration) -> list[Command]:
    """Those of the locked items and tasks."""
    spec = work.locked_document("spec")
    entries = (*(spec.acceptance if spec else ()), *work.tasks())
    return [Command(entry.id, line) for entry in entries for line in entry.commands]


def approved_checks(work: Iteration) -> list[Command]:
    """Each distinct line of the config, the items and the finished tasks that nobody has waived."""
    left_out = {*work.ledger.waivers, *work.ledger.dropped}
    by_line: dict[str, Command] = {}
    for command in (*project_checks(work), *planned_checks(work)):
        if command.name not in left_out and not _goes_with_a_lost_file(work, command):
            by_line.setdefault(command.line, command)
    return list(by_line.values())


def run_approved_checks(context: ProofContext[Iteration]) -> dict[Command, Finding]:
    """In the project itself, unless there is a result for these files."""
    config = context.work.config
    return {
        each: shell_finding(context, each.name, config.check_for(each.line))
        for each in approved_checks(context.work)
    }


def _goes_with_a_lost_file(work: Iteration, command: Command) -> bool:
    """A task's check ends when a later task deletes its file, and leaves no evidence then."""
    evidence = work.ledger.evidence(command.name)
    return bool(evidence) and all(row.get("run") != command.line for row in evidence)
