"""`spec`: lay down the spec's template, unless there is a spec."""

from didp.engine.model.workflow import Usage
from didp.engine.storage.loaded_round import LoadedRound
from didp.system.resources import render

USAGE = Usage(documents=True)


def run(work: LoadedRound, moving: bool) -> None:
    if not work.files.exists(path := work.place("{spec}")):
        work.files.write(path, render("spec.md", goal=work.round.title or work.round.id))
