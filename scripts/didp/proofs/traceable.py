"""`traceable`: each acceptance item has a proof and a task, and each task has a proof."""

from collections.abc import Iterator

from didp.core.claims import HOLDS, Finding
from didp.core.document import FILE_PROOFS, PROOF_FIELDS, Document
from didp.core.workflow import Usage
from didp.proofs._files import flaw
from didp.proofs._trial import Trial
from didp.stores.work import Work

USAGE = Usage(documents=True)


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    work = trial.work
    spec, plan = (work.project.document(work.place(name)) for name in ("{spec}", "{plan}"))
    return (list(_gaps(work, spec, plan)) if spec and plan else []) or [HOLDS]


def _gaps(work: Work, spec: Document, plan: Document) -> Iterator[Finding]:
    spec_path, plan_path = work.place("{spec}"), work.place("{plan}")
    covered = {id for task in plan.tasks for id in task.get("covers")}
    for item in spec.acceptance:
        if not item.get("check") and not item.get("manual"):
            fix = "Add a `check:` line with a command under it, or `manual:` with the reason."
            yield flaw(spec_path, item.line, f"{item.id} has no proof", fix, "no_proof")
        if item.id not in covered:
            fix = "Add it to a task's `covers:` line in the plan."
            yield flaw(spec_path, item.line, f"no task covers {item.id}", fix, "not_covered")
    known = {item.id for item in spec.acceptance}
    for task in plan.tasks:
        if not any(task.get(name) for name in PROOF_FIELDS):
            fix = f"Add one of {', '.join(PROOF_FIELDS)} under it."
            yield flaw(plan_path, task.line, f"{task.id} has no proof", fix, "no_proof")
        for id in (id for id in task.get("covers") if id not in known):
            cause = f"{task.id} covers {id}, which the spec does not have"
            yield flaw(plan_path, task.line, cause, "Correct the id.", "unknown_item")
        for path in (path for name in FILE_PROOFS for path in task.get(name)):
            if not work.files.is_inside(path):
                cause = f"{path} leads out of the project"
                yield flaw(plan_path, task.line, cause, "Use a path inside it.", "path_outside")
