"""`answers`: put back into PROJECT.md what the journal knows and the file has lost."""

from didp.engine.model.events import Answered, of_type
from didp.engine.storage.loaded_round import LoadedRound
from didp.game import versions
from didp.game.design_store import DESIGN_PATH
from didp.game.ledger import game_events
from didp.game.store import say_again


def run(work: LoadedRound, moving: bool) -> None:
    if moving:
        return
    events, store = game_events(work), work.store
    if not (work.files.read_bytes(DESIGN_PATH) or b"").strip():
        design, since = versions.last_design(work.files, events) or (None, events)
        if design:
            work.files.write_bytes(DESIGN_PATH, design)
        say_again(store, since)
    answers = {event.key: event.text for event in of_type(events, Answered)}
    known = store.answers(work.round)
    rules = work.ledger.answers.keys() - work.workflow.questions().keys()
    rules = {key for key in rules if "/" not in key}  # those stand under another feature
    # One rule that is gone was struck out on purpose.
    wanted = {*work.workflow.questions(), *(rules if rules.isdisjoint(known) else ())}
    for key, text in answers.items():
        if key in wanted and key not in known:
            store.add_answer(work.round, key, text)
