"""`finish`: tick the backlog, write HISTORY.md, and keep the playable version."""

from datetime import date

from didp.checklist.store import HISTORY_PATH
from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.project import reading
from didp.game import history, versions
from didp.game.design_store import DESIGN_PATH

USAGE = Usage(store="checklist")


def run(work: LoadedRound, moving: bool) -> None:
    files, round = work.files, work.round
    with reading(DESIGN_PATH):
        design = files.read(DESIGN_PATH) or ""
        files.write(DESIGN_PATH, history.tick_idea(design, round.title, f"Phase {round.number}"))
    said = work.ledger.answers
    built = (
        [said.get("idea")] if round.number == 1 else [v for k, v in said.items() if k != "action"]
    )
    lines = [
        ("Completed", date.today().isoformat()),
        ("Built", "; ".join(filter(None, built)) or round.title),
        *(("Put off", event["text"]) for event in work.events() if event.get("kind") == "idea"),
    ]
    with reading(HISTORY_PATH):
        for label, value in lines:
            files.write(
                HISTORY_PATH, history.add_line(files.read(HISTORY_PATH), round, label, value)
            )
    work.record("built", f"Built: {round.title}", text=round.title, quiet=True)
    versions.record(work, "playable")
