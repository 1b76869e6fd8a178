"""`supersedes: ID` under an acceptance item. Only the journals that are named get opened."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from didp.engine.model.claims import HOLDS, Finding
from didp.engine.model.document import Entry
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import flaw
from didp.iteration.iteration import Iteration
from didp.system.problems import Refused
from didp.text.escaping import clip

if TYPE_CHECKING:
    from didp.promises.records import Promise


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    """Each id names a promise. A slip would leave the promise standing, or retire nothing."""
    work = context.work
    if context.claimed and work.ledger.amending is None:
        return [HOLDS]
    findings, spec, plan = [], work.place("{spec}"), work.place("{plan}")
    for item, id, promise in _retirements(work):
        if promise is None:
            cause = f"{item.id} supersedes {id}, which is no promise"
            fix = "Write the whole id, as `didp promises` lists it."
            findings.append(flaw(spec, item.line, cause, fix, "unknown_promise"))
    document = work.project.document(plan)
    for task in document.tasks if document else ():
        if task.get("supersedes"):
            cause = f"{task.id} is a task, so it cannot supersede a promise"
            fix = "Move that line under an acceptance item of the spec."
            findings.append(flaw(plan, task.line, cause, fix))
    return findings or [HOLDS]


def show(work: Iteration, moving: bool) -> None:
    """The person who approves the spec should not have to look the ids up."""
    with suppress(Refused):  # the step's proofs report a spec that cannot be read
        work.notices += [
            f"Approving {item.id} retires the promise {id}: {clip(promise.text, 200)}"
            for item, id, promise in _retirements(work)
            if promise
        ]


def _retirements(work: Iteration) -> Iterator[tuple[Entry, str, "Promise | None"]]:
    # Imported here, since every `status` after the lock loads this module.
    from didp.promises.book import is_finished
    from didp.promises.records import record_of

    spec = work.project.document(work.place("{spec}"))
    for item in spec.acceptance if spec else ():
        for id in item.get("supersedes"):
            record = record_of(work.project, id.partition("/")[0])
            counts = record.id != work.round.id and is_finished(work.project, record)
            yield item, id, next((p for p in record.promises if counts and p.id == id), None)
