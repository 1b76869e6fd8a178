"""`undo`: go back to a kept version of the game, and keep what that replaces."""

from dataclasses import replace

from didp.engine.model.events import Adopted, Answered, of_type
from didp.engine.session import Session
from didp.engine.storage.project import reading
from didp.engine.transitions import point_ahead
from didp.game import history, versions
from didp.game.design_file import restore_answer, strike_new_rule
from didp.game.design_store import DESIGN_PATH
from didp.game.ledger import GamePhase, Kept, Undone
from didp.game.options import REMOVED
from didp.game.store import HISTORY_PATH
from didp.system.problems import refusal
from didp.text.decoding import decode


def undo(session: Session) -> str:
    work = session.work
    fix = "Change a rule with `didp answer KEY -`, or run `didp resume` to go on."
    nothing_to_undo = refusal("nothing_to_undo", "There is no earlier version of the game.", fix)
    if not isinstance(work, GamePhase):
        raise nothing_to_undo
    version = _version_before(work)
    if version is not None:
        aside = _go_back(work, work.ledger.playable[version].event)
        work.round.claimed, work.round.complete = list(work.sequence), True
        summary = "Went back to the last version that worked"
        cleared = list(work.ledger.failures)
        work.record(Undone(summary=summary, aside=aside, version=version, cleared=cleared))
        versions.record(work, "after")
        point_ahead(work)
        return f"{summary}. What it replaced is kept in {versions.FOLDER}."
    before = next((e for e in of_type(work.events(), Kept) if e.role == "before"), None)
    if not before:
        raise nothing_to_undo
    got_code = work.round.complete or versions.differs(work, before.path)
    aside = _go_back(work, before)
    _mark_removed(work, got_code)
    session.slot.work = _reopen_earlier(work, before, aside)
    return f"{work.round.title} is out of the game again. A copy is kept in {versions.FOLDER}."


def _version_before(work: GamePhase) -> int | None:
    """This phase's newest playable version that is not the present one."""
    for index, kept in reversed(list(enumerate(work.ledger.playable))):
        if not work.round.complete or versions.differs(work, kept.event.path):
            return index
    return None


def _go_back(work: GamePhase, kept: Kept) -> str:
    wanted = versions.read(work.files, kept.path)
    aside = versions.keep(work)
    old_design = decode(wanted.pop(DESIGN_PATH, b"")).text
    for name in {*versions.code_paths(work), *wanted}:
        if work.files.read_bytes(name, versions.MOST_BYTES) != wanted.get(name):
            work.files.write_bytes(name, wanted.get(name))
    # Only answers that were given since go back. What was written by hand stays.
    events = work.events()
    keys = {event.key for event in of_type(events[events.index(kept) :], Answered)}
    with reading(DESIGN_PATH):
        text = work.files.read(DESIGN_PATH) or old_design
        for key in sorted(keys - {"name"}):
            text = restore_answer(text, old_design, work.round.title, key)
            if kept.role == "playable":  # a removed feature's rules stay to be read
                text = strike_new_rule(text, old_design, work.round.title, key)
    work.files.write(DESIGN_PATH, text)
    return aside


def _mark_removed(work: GamePhase, got_code: bool) -> None:
    """An idea that never got any code stays in the backlog."""
    files, round = work.files, work.round
    design = history.retire_feature(files.read(DESIGN_PATH) or "", round.title)
    if got_code:
        design = history.tick_idea(design, round.title, REMOVED, also_done=True)
    files.write(DESIGN_PATH, design)
    files.write(HISTORY_PATH, history.retire_phase(files.read(HISTORY_PATH), round))


def _reopen_earlier(work: GamePhase, before: Kept, aside: str) -> GamePhase:
    number = work.round.number - 1
    claimed = work.workflow.sequence(number)
    round = replace(work.round, id=f"phase-{number}", number=number, title=before.title or "")
    earlier = GamePhase(work.kind, replace(round, claimed=claimed, complete=True), is_new=True)
    earlier.journal.fold(round.id, earlier.ledger)
    if not earlier.journal.of_round(round.id):
        summary = "Took over a phase kept by hand"
        earlier.record(Adopted(summary=summary, inherited=claimed, quiet=True))
    earlier.record(Undone(summary=f"Tried and removed: {work.round.title}", aside=aside))
    # It may have been edited after it was finished, and is now as the feature found it.
    kept = earlier.ledger.playable
    is_new = not kept or versions.differs(earlier, kept[-1].event.path)
    versions.record(earlier, "playable" if is_new else "after")
    point_ahead(earlier)
    return earlier
