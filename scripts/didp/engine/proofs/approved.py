"""`approved: [FILE...]`: a person said yes to leaving this checkpoint, with the present text."""

from didp.engine.model.claims import Finding
from didp.engine.model.workflow import Usage
from didp.engine.proofs.asking import GATE, approval
from didp.engine.proofs.context import ProofContext
from didp.engine.storage.loaded_round import LoadedRound
from didp.iteration.lock import present_digest

USAGE = Usage("approved: CHANGELOG.md", most=None)


def prove(context: ProofContext, paths: list[str]) -> list[Finding]:
    work = context.work
    checkpoint = work.checkpoint(context.checkpoint)
    subject = f"the end of {checkpoint.title}"
    if checkpoint.uses("locked"):
        subject = "the spec, the plan and their commands"
    elif paths:
        subject = ", ".join(paths)
    return [approval(context, GATE, gate_text(work, paths), subject)]


def gate_text(work: LoadedRound, paths: list[str]) -> object:
    return [present_digest(work), [work.tree.content([path]) for path in paths]]
