"""`roadmap`: create the roadmap, unless there is one."""

from didp.core.workflow import Usage
from didp.stores.work import Work
from didp.system.resources import render

USAGE = Usage(documents=True)


def run(work: Work, moving: bool) -> None:
    if not work.files.exists(path := work.place("{roadmap}")):
        work.files.write(path, render("roadmap.md"))
