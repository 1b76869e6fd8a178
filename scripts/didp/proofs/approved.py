"""`approved: [FILE...]`: a person said yes to leaving this checkpoint, with the present text."""

from didp.core.claims import Finding
from didp.core.workflow import Usage
from didp.proofs._asking import GATE, approval
from didp.proofs._trial import Trial
from didp.stores.lock import present_digest
from didp.stores.work import Work

USAGE = Usage("approved: CHANGELOG.md", most=None)


def prove(trial: Trial, paths: list[str]) -> list[Finding]:
    work = trial.work
    checkpoint = work.checkpoint(trial.checkpoint)
    subject = f"the end of {checkpoint.title}"
    if checkpoint.uses("locked"):
        subject = "the spec, the plan and their commands"
    elif paths:
        subject = ", ".join(paths)
    return [approval(trial, GATE, gate_text(work, paths), subject)]


def gate_text(work: Work, paths: list[str]) -> object:
    return [present_digest(work), [work.tree.content([path]) for path in paths]]
