"""`no_replan`: nobody has said that the plan's ground has given way."""

from didp.engine.model.claims import HOLDS, Finding, unmet
from didp.engine.proofs.context import ProofContext
from didp.system.problems import Problem


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    round = context.work.round
    if not round.replan or context.work.ledger.lock:
        return [HOLDS]
    message = f"a replan is pending: {round.replan_reason or 'no reason given'}"
    return [unmet(Problem("replan_pending", message, "Run `didp advance` to go back and replan."))]
