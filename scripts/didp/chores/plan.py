"""`plan`: lay down the plan's template, unless there is a plan."""

from didp.core.workflow import Usage
from didp.stores.work import Work
from didp.system.resources import render

USAGE = Usage(documents=True)


def run(work: Work, moving: bool) -> None:
    if not work.files.exists(path := work.place("{plan}")):
        work.files.write(path, render("plan.md"))
