"""Where the work stands by its proofs, and whether an agent can take it further."""

from dataclasses import dataclass, replace
from typing import Literal

from didp.engine.position import Position
from didp.engine.queries import validate
from didp.engine.registry import Role, provides
from didp.engine.resume import resume
from didp.engine.session import Request
from didp.system.git import Git
from didp.system.problems import RESUME, Problem

Reason = Literal["complete", "merge", "person", "stalled", "budget", "agent_error", "interrupted"]


@dataclass(frozen=True)
class Stop:
    reason: Reason
    why: str  # ends the sentence "The run stopped, because ..."
    next: str = "didp run"
    ask: str | None = None
    problems: tuple[Problem, ...] = ()


def assessed(request: Request) -> Position:
    """With false claims withdrawn. Unlike `resume` alone, it leaves no slow check unchecked."""
    validate(request, lambda _: [], fresh=False)
    found = resume(request)
    if found.decision.route != "backtrack":
        return found
    after = resume(request)
    return replace(after, problems=list(dict.fromkeys([*found.problems, *after.problems])))


def holding(position: Position) -> list[str]:
    return [c.id for c in position.claims if c.claimed and c.verdict in ("holds", "attested")]


def step_name(position: Position) -> str:
    decision = position.decision
    repair = "repair of" if decision.route == "repair" else None
    return " ".join(filter(None, [repair, decision.task or decision.at]))


def reason_to_stop(request: Request, position: Position, before: Position | None) -> Stop | None:
    """`before` is what the last conversation began with."""
    route, at = position.decision.route, position.decision.at
    errors = tuple(problem for problem in position.problems if problem.severity == "error")
    if route == "recover":
        ask = position.ask or "Shall didp rebuild it from the journal and the files?"
        return Stop("person", "the saved state cannot be read", position.next, ask, errors)
    if before and round_id(before) != round_id(position):
        ask = "`didp log` shows what the agent did. Is that what you want?"
        return Stop("person", "the work was given up, or other work was begun", RESUME, ask)
    if route == "start":
        ask = position.ask or position.workflow.ask_start
        return Stop("person", "nothing is under way", position.next, ask)
    if route == "continue":
        return Stop("complete", "the work is complete", position.next, position.ask)
    if Git(request.root).is_mid_merge():  # the guard is off then
        ask = "Will you finish or abort it?"
        return Stop("person", "git is in the middle of a merge or a rebase", ask=ask)
    is_last = at and provides(position.workflow.checkpoints[at], Role.LANDING)
    all_hold = len(holding(position)) == sum(claim.claimed for claim in position.claims)
    if route == "resume" and is_last and all_hold:
        why = "every claim holds, and only committing and merging are left"
        return Stop("merge", why, RESUME, position.ask or "Review the work, and commit it.")
    if route == "wait" or position.ask:
        return Stop("person", "a person has to decide", position.next, position.ask, errors)
    # The agent gets one try, since a program may be the project's own to build.
    if route == "missing_tool" and before and before.decision.route == route:
        ask = "Will you install it?"
        return Stop("person", "a check needs a program", ask=ask, problems=errors)
    return None


def round_id(position: Position) -> str:
    return position.round.id if position.round else ""
