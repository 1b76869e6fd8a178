"""`way_back`: as a feature begins, keep the game as it is, for `didp undo`."""

from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.game import versions

USAGE = Usage(store="checklist")


def run(work: LoadedRound, moving: bool) -> None:
    # The new round is not saved yet, so the store still has the one before.
    if moving and (last := work.store.read()) and last.id != work.round.id:
        versions.record(work, "before", last.title)
