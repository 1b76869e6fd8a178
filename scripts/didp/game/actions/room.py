"""`room`: before the first question, refuse a folder that the starter could not go into."""

from didp.engine.model.workflow import Usage
from didp.engine.proofs.files import absence
from didp.engine.storage.loaded_round import LoadedRound
from didp.game.proofs.shared import RULES
from didp.game.runtimes import runtime_for
from didp.game.runtimes.starter import in_the_way
from didp.system.problems import refusal

USAGE = Usage(store="checklist")


def run(work: LoadedRound, moving: bool) -> None:
    if not moving or not runtime_for(work.project.root).has_starter:
        return
    # A game that starts afresh keeps its own set-up.
    if absence(work, RULES) and (path := in_the_way(work.files)):
        message = f"This folder holds another project (it has its own {path}), so it is left alone."
        fix = (
            "Give the game a new, empty folder. Install didp there from the source that "
            ".copier-answers.didp.yml names, open Claude Code in it and type /design-game."
        )
        raise refusal("foreign_project", message, fix)
