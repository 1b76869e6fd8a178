"""`answered: [KEY...]`: these questions have answers; by default, all of the checkpoint's."""

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.proofs._trial import Trial

USAGE = Usage("answered: version", most=None)


def prove(trial: Trial, keys: list[str]) -> list[Finding]:
    work = trial.work
    answers = work.answers()
    keys = keys or [question.key for question in work.checkpoint(trial.checkpoint).questions]
    return [HOLDS if key in answers else _unanswered(key) for key in keys]


def _unanswered(key: str) -> Finding:
    fix = f"Ask, then run `didp answer {key} '<answer>'`."
    return unmet(Problem("unanswered", f"the question `{key}` has no answer", fix))
