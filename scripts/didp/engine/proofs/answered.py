"""`answered: [KEY...]`: these questions have answers; by default, all of the checkpoint's."""

from didp.engine.model.claims import HOLDS, Finding, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.system.problems import Problem

USAGE = Usage("answered: version", most=None)


def prove(context: ProofContext, keys: list[str]) -> list[Finding]:
    work = context.work
    answers = work.answers()
    keys = keys or [question.key for question in work.checkpoint(context.checkpoint).questions]
    return [HOLDS if key in answers else _unanswered(key) for key in keys]


def _unanswered(key: str) -> Finding:
    fix = f"Ask, then run `didp answer {key} '<answer>'`."
    return unmet(Problem("unanswered", f"the question `{key}` has no answer", fix))
