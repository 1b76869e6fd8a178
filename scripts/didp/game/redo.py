"""`redo`: bring back what the last `undo` took out."""

from didp.engine.model.events import Answered, Event, Started, of_type
from didp.engine.model.round import replay
from didp.engine.session import Session
from didp.engine.transitions import point_ahead
from didp.game import history, versions
from didp.game.code_moves import code_at, move_code
from didp.game.design_store import DESIGN_PATH
from didp.game.ledger import Built, GamePhase, Kept, Redone, Undone, without_redone
from didp.game.sheet_versions import restore_tables
from didp.game.undo import put_answers_back
from didp.system.problems import refusal


def redo(session: Session) -> str:
    work = session.work
    if not isinstance(work, GamePhase) or not (undone := _last_undo(work)):
        raise refusal("nothing_to_redo", "Nothing has been undone.", "Run `didp resume` to go on.")
    events = work.journal.events
    at = events.index(undone)
    later, its_events = _as_it_was(work, undone, events[:at])
    aside, design = versions.keep(work), work.files.read_bytes(DESIGN_PATH)
    left_by_undo = code_at(work, of_type(events[at:], Kept)[0])
    moved = move_code(work, left_by_undo, code_at(work, undone))
    about_tables = restore_tables(work.files, undone.aside)

    old_design = versions.design_in(work.files, undone.aside)
    if undone.version is None:
        history.unmark_removed(work.files, later.round, old_design)
    put_answers_back(later, old_design, _answers_taken_back(undone, its_events), strike=False)
    if work.files.read_bytes(DESIGN_PATH) != design:
        moved.changed.append(DESIGN_PATH)

    summary = f"{later.round.title} is back as it was before the undo"
    later.record(Redone(summary=summary, aside=aside, version=undone.version))
    versions.record(later, "after")
    point_ahead(later)
    session.slot.work = later
    return "\n".join([f"{summary}.", *moved.account(), *about_tables])


def _last_undo(work: GamePhase) -> Undone | None:
    """Work that was done since would be mixed up with what comes back, so that is refused."""
    events = without_redone(work.journal.events)
    if not (undos := of_type(events, Undone)):
        return None
    since = events[events.index(undos[-1]) :]
    answers = [event for event in of_type(since, Answered) if event.key != "name"]
    has_new_work = answers or any(isinstance(event, Started | Built) for event in since)
    if has_new_work or undos[-1].round != work.round.id:
        message = f"The game has moved on since the last undo. Its copy is {undos[-1].aside}."
        fix = "Add that feature anew, with the copy as a guide. Run `didp resume` to go on."
        raise refusal("moved_on", message, fix)
    return undos[-1]


def _as_it_was(
    work: GamePhase, undone: Undone, earlier: list[Event]
) -> tuple[GamePhase, list[Event]]:
    """The phase that the undo was run in, and its events until then."""
    id = work.round.id if undone.version is not None else f"phase-{work.round.number + 1}"
    events = [event for event in work.journal.of_round(id) if event in earlier]
    round = work.round.updated(replay(event.changes or {} for event in events))
    later = GamePhase(work.kind, round, is_new=True)
    later.journal.fold(id, later.ledger)
    return later, events


def _answers_taken_back(undone: Undone, events: list[Event]) -> list[Event]:
    if undone.version is None:
        return events
    playable = [event for event in of_type(events, Kept) if event.role == "playable"]
    return events[events.index(playable[undone.version]) :]
