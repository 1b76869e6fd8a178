"""What is done as a phase begins and as it ends."""

from datetime import date

from didp.engine.model.events import Noted, of_type
from didp.engine.storage.loaded_round import LoadedRound
from didp.game import history, versions
from didp.game.ledger import Built
from didp.game.rules import CHANGES, is_example
from didp.game.store import NOTE_LABELS


def snapshot_before_feature(work: LoadedRound, moving: bool) -> None:
    """As a feature begins, keep the game as it is, for `didp undo`."""
    # The new round is not saved yet, so the store still has the one before.
    if moving and (last := work.store.read()) and last.id != work.round.id:
        versions.record(work, "before", last.title)


def finish(work: LoadedRound, moving: bool) -> None:
    """Tick the backlog, write HISTORY.md, and keep the playable version."""
    files, round = work.files, work.round
    history.tick_idea(files, round.title, f"Phase {round.number}")
    said = work.ledger.answers
    others = ("action", CHANGES)
    rules = [text for key, text in said.items() if key not in others and not is_example(key)]
    built = [said.get("idea", "")] if round.number == 1 else rules
    notes = [e for e in of_type(work.events(), Noted) if e.kind in ("idea", "decision")]
    lines = [
        ("Completed", date.today().isoformat()),
        ("Built", "; ".join(filter(None, built)) or round.title),
        *((NOTE_LABELS[note.kind], note.text) for note in notes),
    ]
    for label, value in lines:
        history.add_line(files, round, label, value)
    work.record(Built(summary=f"Built: {round.title}", text=round.title, quiet=True))
    versions.record(work, "playable")
