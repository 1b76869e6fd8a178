"""`undo`: go back to a kept version of the game, and keep what that replaces."""

from dataclasses import replace

from didp.core.ledger import Event
from didp.core.problems import refusal
from didp.formats import history
from didp.formats.design import parse_design, set_answer
from didp.operations.moves import point_ahead
from didp.operations.session import Session
from didp.stores import versions
from didp.stores.checklist import HISTORY_PATH
from didp.stores.design import DESIGN_PATH
from didp.stores.work import Work


def undo(session: Session) -> str:
    work = session.work
    kept = {event["role"]: event for event in work.events() if event["event"] == "kept"}
    own, before = kept.get("playable"), kept.get("before")
    # A finished version that broke later is repaired by going back to itself.
    if own and (work.ledger.failures or not before) and versions.differs(work, own["path"]):
        aside = _go_back(work, own["path"])
        summary = "Went back to the last version that worked"
        work.record("undo", summary, aside=aside, cleared=list(work.ledger.failures))
        return f"{summary}. What it replaced is kept in {versions.FOLDER}."
    if not before:
        fix = "Change a rule with `didp answer KEY -`, or run `didp resume` to go on."
        raise refusal("nothing_to_undo", "There is no earlier version of the game.", fix)
    aside = _go_back(work, before["path"])
    _mark_removed(work)
    session.slot.work = _reopen_earlier(work, before, aside)
    return f"{work.round.title} is out of the game again. A copy is kept in {versions.FOLDER}."


def _go_back(work: Work, path: str) -> str:
    wanted = versions.read(work, path)
    aside = versions.keep(work)
    old_design = wanted.pop(DESIGN_PATH, b"").decode(errors="replace")
    for name in {*versions.code_paths(work), *wanted}:
        if work.files.read_bytes(name, versions.MOST_BYTES) != wanted.get(name):
            work.files.write_bytes(name, wanted.get(name))
    text = work.files.read(DESIGN_PATH) or old_design
    answers = parse_design(text).answers
    for key, answer in parse_design(old_design).answers.items():
        if key != "name" and answers.get(key) != answer:
            text = set_answer(text, key, answer)
    work.files.write(DESIGN_PATH, text)
    return aside


def _mark_removed(work: Work) -> None:
    files, round = work.files, work.round
    files.write(DESIGN_PATH, history.retire_feature(files.read(DESIGN_PATH) or "", round.title))
    files.write(HISTORY_PATH, history.retire_phase(files.read(HISTORY_PATH), round))


def _reopen_earlier(work: Work, before: Event, aside: str) -> Work:
    number = work.round.number - 1
    claimed = work.workflow.sequence(number)
    round = replace(work.round, id=f"phase-{number}", number=number, title=before["title"])
    earlier = Work(work.store, replace(round, claimed=claimed, complete=True), is_new=True)
    earlier.ledger = earlier.journal.ledger(round.id)
    if not earlier.journal.of_round(round.id):
        earlier.record("adopt", "Took over a phase kept by hand", inherited=claimed, quiet=True)
    earlier.record("undo", f"Tried and removed: {work.round.title}", aside=aside)
    versions.record(earlier, "playable")
    point_ahead(earlier)
    return earlier
