"""`answer` and `note`: save what was said, at once."""

import re

from didp.engine.assess import prove_checkpoint
from didp.engine.model.events import Answered, Corrected, Noted, Reopened
from didp.engine.plugins import run_actions
from didp.engine.proofs.files import baselines
from didp.engine.registry import Role
from didp.engine.session import Session
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import arrive, from_here_on, withdraw
from didp.proving.checks import Checks
from didp.system.problems import Problem, WrongUsage
from didp.text.escaping import clip

_NAMES = re.compile(r"[^\s,]+(\s*,\s*[^\s,]+)*")


def answer(session: Session, key: str, text: str) -> str:
    work = session.work
    key = re.sub(r"[\s-]+", "_", key.strip().casefold())
    questions = work.workflow.questions()
    any_key = any(work.checkpoint(id).free_answers for id in work.sequence)
    if key not in questions and not (any_key and re.fullmatch(r"[^\W_]+(_[^\W_]+)*", key)):
        known = "words joined by underscores" if any_key else ", ".join(questions) or "none"
        message = f"no question has the key `{key}` (keys: {known})"
        fix = "Use one of those. For anything else there is `didp note --help`."
        raise WrongUsage(Problem("unknown_key", message, fix, next="didp note --help"))
    put_back_foundations(work)
    if key in questions and questions[key].one_word and not _NAMES.fullmatch(text.strip()):
        fix = "Give the name alone, or several with commas. Save a rule under another key."
        raise WrongUsage(Problem("not_a_name", f"`{key}` takes a name, not a sentence", fix))
    # There can be two earlier answers: the user's file may have been edited by hand.
    earlier = {work.answers().get(key), work.kind.earlier_answer(work, key)} - {None}
    save_answer(work, key, text)
    if earlier != {text} and (reply := work.kind.on_answer(work, key, text, bool(earlier))):
        return reply
    saved = _confirmation(work, "Saved.", text)
    if earlier == {text} or (key in questions and questions[key].cosmetic):
        return saved
    if failures := list(work.ledger.failures):
        work.record(Corrected(summary="A new rule gets new attempts", cleared=failures, quiet=True))
    built = [id for id in work.workflow.builds if id in work.round.claimed]
    rules_are_agreed = any(work.checkpoint(id).free_answers for id in work.round.claimed)
    is_a_late_rule = rules_are_agreed and key not in questions
    if not built or not (earlier or is_a_late_rule):
        return saved
    fallen = withdraw(work, from_here_on(work, built[0]))
    # The code has to change again, so what it is compared with is how it stands now.
    now = baselines(work, map(work.place, work.workflow.watch))
    summary = f"Changed the answer about {key.replace('_', ' ')}, so the rules have to follow"
    arrive(work, Reopened(summary=summary, withdrawn=fallen, baselines=now), moving=False)
    return f"{saved} The code was built before this answer, so that step is open again."


def save_answer(work: LoadedRound, key: str, text: str) -> None:
    work.store.add_answer(work.round, key, text)
    summary = f"Saved the answer about {key.replace('_', ' ')}"
    work.record(Answered(summary=summary, key=key, text=text))


def note(session: Session, kind: str, text: str) -> str:
    work = session.work
    if kind not in work.workflow.notes:
        fix = f"Use one of: {', '.join(work.workflow.notes)}."
        raise WrongUsage(Problem("unknown_kind", f"there is no kind of note called `{kind}`", fix))
    put_back_foundations(work)
    work.store.add_note(work.round, kind, text)
    work.record(Noted(summary=f"Noted ({kind}): {text}", kind=kind, text=text, quiet=True))
    if work.current and not work.kind.is_history(work):
        # No later step would put this note in those files.
        run_actions(work, work.checkpoint(work.current).enter, moving=True, only=Role.NOTES)
    return _confirmation(work, "Noted.", text)


def _confirmation(work: LoadedRound, word: str, text: str) -> str:
    """A plain workflow's user sees no commands, so the saved text is quoted back."""
    return f"{word} It says: “{clip(text, 200)}”" if work.workflow.plain else word


def put_back_foundations(work: LoadedRound) -> None:
    """A lost file comes back whole, before anything new is written into its place."""
    for id in work.workflow.rests_on:
        if prove_checkpoint(work, Checks("none"), id, [])[0].failing("artifact"):
            run_actions(work, work.checkpoint(id).enter, moving=False)
