"""No check counts, or runs, on cards that the sheet has left behind."""

from didp.engine.model.claims import Finding
from didp.engine.proofs.check_runner import MustRunUnlocked
from didp.engine.proofs.context import ProofContext
from didp.game.cards.follow import is_behind, refresh
from didp.system.problems import Refused


def sheet_finding(context: ProofContext, check: str) -> Finding | None:
    """None once the game has the cards that the sheet has."""
    try:
        if not is_behind(context.work.project):
            return None
        if context.checks.effort == "none":
            return Finding("unchecked", check=check)
        if context.checks.holding_lock:
            raise MustRunUnlocked
        refresh(context.work.project.root)
    except Refused as refused:
        # Like a missing tool, it is no fault of the code, so no step is taken back.
        return Finding("fails", refused.problems[0], "tool")
    context.work.tree.look_again()
    return None
