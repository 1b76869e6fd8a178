"""`roadmap`: create the roadmap, unless there is one."""

from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.system.resources import render

USAGE = Usage(documents=True)


def run(work: LoadedRound, moving: bool) -> None:
    if not work.files.exists(path := work.place("{roadmap}")):
        work.files.write(path, render("roadmap.md"))
