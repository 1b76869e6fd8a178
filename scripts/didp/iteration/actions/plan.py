"""`plan`: lay down the plan's template, unless there is a plan."""

from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.system.resources import render

USAGE = Usage(documents=True)


def run(work: LoadedRound, moving: bool) -> None:
    if not work.files.exists(path := work.place("{plan}")):
        work.files.write(path, render("plan.md"))
