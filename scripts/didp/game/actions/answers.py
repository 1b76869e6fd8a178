"""`answers`: put back into PROJECT.md what the journal knows and the file has lost."""

from didp.checklist.store import game_events
from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.game import versions
from didp.game.design_store import DESIGN_PATH

USAGE = Usage(store="checklist")


def run(work: LoadedRound, moving: bool) -> None:
    if moving:
        return
    events, store = game_events(work), work.store
    if not (work.files.read_bytes(DESIGN_PATH) or b"").strip():
        _rebuild(work)
    answers = {e["key"]: e["text"] for e in events if e["event"] == "answer"}
    known = store.answers(work.round)
    rules = work.ledger.answers.keys() - work.workflow.questions().keys()
    # One rule that is gone was struck out on purpose.
    wanted = {*work.workflow.questions(), *(rules if rules.isdisjoint(known) else ())}
    for key, text in answers.items():
        if key in wanted and key not in known:
            store.add_answer(work.round, key, text)


def _rebuild(work: LoadedRound) -> None:
    """From the last kept version, and all that was said since."""
    events = game_events(work)
    if kept := versions.last_design(work.files, events):
        design, events = kept
        work.files.write_bytes(DESIGN_PATH, design)
    for event in events:
        is_ours = event["round"] == work.round.id or event.get("key") in work.workflow.questions()
        if event["event"] == "answer" and is_ours:
            work.store.add_answer(work.round, event["key"], event["text"])
        elif event["event"] == "note" and event["kind"] == "idea":
            work.store.add_note(work.round, "idea", event["text"])
