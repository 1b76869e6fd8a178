"""`room`: before the first question, refuse a folder that the starter could not go into."""

from didp.core.problems import refusal
from didp.core.workflow import Usage
from didp.engines import engine_for
from didp.engines.starter import in_the_way
from didp.proofs._files import absence
from didp.proofs._game import RULES
from didp.stores.work import Work

USAGE = Usage(store="checklist")


def run(work: Work, moving: bool) -> None:
    if not moving or not engine_for(work.project.root).has_starter:
        return
    # A game that starts afresh keeps its own set-up.
    if absence(work, RULES) and (path := in_the_way(work.files)):
        message = f"This folder holds another project (it has its own {path}), so it is left alone."
        fix = (
            "Give the game a new, empty folder. Install didp there from the source that "
            ".copier-answers.didp.yml names, open Claude Code in it and type /design-game."
        )
        raise refusal("foreign_project", message, fix)
