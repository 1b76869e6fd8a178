"""What is done as a phase begins and as it ends."""

from datetime import date

from didp.engine.model.events import Noted, of_type
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.project import reading
from didp.game import history, versions
from didp.game.design_store import DESIGN_PATH
from didp.game.ledger import Built
from didp.game.rules import is_example
from didp.game.store import HISTORY_PATH


def snapshot_before_feature(work: LoadedRound, moving: bool) -> None:
    """As a feature begins, keep the game as it is, for `didp undo`."""
    # The new round is not saved yet, so the store still has the one before.
    if moving and (last := work.store.read()) and last.id != work.round.id:
        versions.record(work, "before", last.title)


def finish(work: LoadedRound, moving: bool) -> None:
    """Tick the backlog, write HISTORY.md, and keep the playable version."""
    files, round = work.files, work.round
    with reading(DESIGN_PATH):
        design = files.read(DESIGN_PATH) or ""
        files.write(DESIGN_PATH, history.tick_idea(design, round.title, f"Phase {round.number}"))
    said = work.ledger.answers
    rules = [text for key, text in said.items() if key != "action" and not is_example(key)]
    built = [said.get("idea", "")] if round.number == 1 else rules
    lines = [
        ("Completed", date.today().isoformat()),
        ("Built", "; ".join(filter(None, built)) or round.title),
        *(("Put off", e.text) for e in of_type(work.events(), Noted) if e.kind == "idea"),
    ]
    with reading(HISTORY_PATH):
        for label, value in lines:
            files.write(
                HISTORY_PATH, history.add_line(files.read(HISTORY_PATH), round, label, value)
            )
    work.record(Built(summary=f"Built: {round.title}", text=round.title, quiet=True))
    versions.record(work, "playable")
