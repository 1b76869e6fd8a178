"""`no_replan`: nobody has said that the plan's ground has given way."""

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem
from didp.proofs._trial import Trial


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    round = trial.work.round
    if not round.replan or trial.work.ledger.lock:
        return [HOLDS]
    message = f"a replan is pending: {round.replan_reason or 'no reason given'}"
    return [unmet(Problem("replan_pending", message, "Run `didp advance` to go back and replan."))]
