"""`answer` and `note`: save what was said, at once."""

import re

from didp.checklist.store import game_events
from didp.engine.assess import is_history, prove_checkpoint
from didp.engine.plugins import do_chores
from didp.engine.proofs.check_runner import Checks
from didp.engine.proofs.files import baselines
from didp.engine.session import Session
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import arrive, from_here_on, withdraw
from didp.system.problems import Problem, WrongUsage, refusal
from didp.text.escaping import clip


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
    _put_back_foundations(work)
    if key in questions and questions[key].one_word and len(text.split()) > 1:
        fix = "Give the name alone. Save a rule under another key."
        raise WrongUsage(Problem("not_a_name", f"`{key}` takes a name, not a sentence", fix))
    earlier = _earlier_answers(work, key)
    save_answer(work, key, text)
    is_asked = key in questions and not questions[key].for_agent
    if is_asked and not work.store.linear and key not in work.store.answers(work.round):
        fix = "Suggest something simple, which they can change later. Then run `didp resume`."
        raise refusal("no_answer", "that leaves the question open", fix)
    built = [id for id in work.workflow.builds if id in work.round.claimed]
    if key == "name" and earlier - {text} and not work.store.linear:
        return f"Saved. The whole game is now called {clip(text, 80)}."
    if earlier == {text} or (key in questions and questions[key].cosmetic):
        return "Saved."
    if failures := list(work.ledger.failures):
        work.record("correct", "A new rule gets new attempts", cleared=failures, quiet=True)
    agreed = any(work.checkpoint(id).free_answers for id in work.round.claimed)
    if not built or not (earlier or (agreed and key not in questions)):
        return "Saved."
    fallen = withdraw(work, from_here_on(work, built[0]))
    # The code has to change again, so what it is compared with is how it stands now.
    now = baselines(work, work.workflow.watch)
    summary = f"Changed the answer about {key.replace('_', ' ')}, so the rules have to follow"
    arrive(work, "reopen", summary, moving=False, withdrawn=fallen, baselines=now)
    return "Saved. The code was built before this answer, so that step is open again."


def _earlier_answers(work: LoadedRound, key: str) -> set[str]:
    """What the file says and what was last saved. They differ after an edit by hand."""
    saved = work.ledger.answers.get(key)
    if saved is None and not work.store.linear and key in work.workflow.questions():
        given = (e["text"] for e in reversed(game_events(work)) if e.get("key") == key)
        saved = next(given, None)
    return {text for text in (work.answers().get(key), saved) if text is not None}


def save_answer(work: LoadedRound, key: str, text: str) -> None:
    work.store.add_answer(work.round, key, text)
    work.record("answer", f"Saved the answer about {key.replace('_', ' ')}", key=key, text=text)


def note(session: Session, kind: str, text: str) -> str:
    work = session.work
    if kind not in work.workflow.notes:
        fix = f"Use one of: {', '.join(work.workflow.notes)}."
        raise WrongUsage(Problem("unknown_kind", f"there is no kind of note called `{kind}`", fix))
    _put_back_foundations(work)
    work.store.add_note(work.round, kind, text)
    work.record("note", f"Noted ({kind}): {text}", kind=kind, text=text, quiet=True)
    checkpoint = work.checkpoint(work.current) if work.current and not is_history(work) else None
    if checkpoint and "record" in checkpoint.enter:  # no later step would write it again
        do_chores(work, ["record"], work.current or "", moving=True)
    return "Noted."


def _put_back_foundations(work: LoadedRound) -> None:
    """A lost file comes back whole, before anything new is written into its place."""
    for id in work.workflow.rests_on:
        if prove_checkpoint(work, Checks("none"), id, [])[0].failing("artifact"):
            do_chores(work, work.checkpoint(id).enter, id, moving=False)
