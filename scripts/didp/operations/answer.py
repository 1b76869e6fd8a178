"""`answer` and `note`: save what was said, at once."""

import re

from didp.core.problems import Problem, WrongUsage
from didp.operations.assess import is_history
from didp.operations.moves import arrive, from_here_on, withdraw
from didp.operations.plugins import do_chores
from didp.operations.session import Session
from didp.proofs._files import baseline
from didp.stores.work import Work


def answer(session: Session, key: str, text: str) -> str:
    work = session.work
    key = re.sub(r"[\s-]+", "_", key.strip().casefold())
    questions = work.workflow.questions()
    any_key = any(work.checkpoint(id).free_answers for id in work.sequence)
    if key not in questions and not (any_key and re.fullmatch(r"[^\W_]+(_[^\W_]+)*", key)):
        known = "words joined by underscores" if any_key else ", ".join(questions) or "none"
        fix = "Use one of those. For anything else there is `didp note --help`."
        raise WrongUsage(
            Problem("unknown_key", f"no question has the key `{key}` (keys: {known})", fix)
        )
    replaced = work.answers().get(key, text) != text
    save_answer(work, key, text)
    built = [id for id in work.workflow.builds if id in work.round.claimed]
    if not replaced or (key in questions and questions[key].cosmetic):
        return "Saved."
    if failures := list(work.ledger.failures):
        work.record("correct", "A new rule gets new attempts", cleared=failures, quiet=True)
    if not built:
        return "Saved."
    fallen = withdraw(work, from_here_on(work, built[0]))
    # The code has to change again, so what it is compared with is how it stands now.
    baselines = {pattern: baseline(work, pattern) for pattern in work.workflow.watch}
    summary = f"Changed the answer about {key.replace('_', ' ')}, so the rules have to follow"
    arrive(work, "reopen", summary, moving=False, withdrawn=fallen, baselines=baselines)
    return "Saved. The code was built on the earlier answer, so that step is open again."


def save_answer(work: Work, key: str, text: str) -> None:
    work.store.add_answer(work.round, key, text)
    work.record("answer", f"Saved the answer about {key.replace('_', ' ')}", key=key, text=text)


def note(session: Session, kind: str, text: str) -> str:
    work = session.work
    if kind not in work.workflow.notes:
        fix = f"Use one of: {', '.join(work.workflow.notes)}."
        raise WrongUsage(Problem("unknown_kind", f"there is no kind of note called `{kind}`", fix))
    work.store.add_note(work.round, kind, text)
    work.record("note", f"Noted ({kind}): {text}", kind=kind, text=text, quiet=True)
    checkpoint = work.checkpoint(work.current) if work.current and not is_history(work) else None
    if checkpoint and "record" in checkpoint.enter:  # no later step would write it again
        do_chores(work, ["record"], work.current or "", moving=True)
    return "Noted."
