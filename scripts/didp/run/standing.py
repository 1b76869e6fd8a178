"""Where the work stands by its proofs, and whether an agent can take it further."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from didp.engine.model.claims import Claim
from didp.engine.position import Position
from didp.engine.queries import validate
from didp.engine.registry import Role, provides
from didp.engine.resume import resume
from didp.engine.session import Request, read
from didp.iteration.iteration import Iteration
from didp.proving.checks import Checks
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


def assessed(request: Request, stuck: Collection[str] = ()) -> Position:
    """With false claims withdrawn. Unlike `resume` alone, it leaves no slow check unchecked.

    Its task is one that is not `stuck` and waits for no answer, if there is such a task.
    """
    found = _resumed(request, stuck)
    if found.decision.route != "backtrack":
        return found
    after = _resumed(request, stuck)
    return replace(after, problems=list(dict.fromkeys([*found.problems, *after.problems])))


def _resumed(request: Request, stuck: Collection[str]) -> Position:
    if task := _free_task(request, stuck):
        return resume(request, task, "all")
    validate(request, lambda _: [], fresh=False)
    return resume(request)


def _free_task(request: Request, stuck: Collection[str]) -> str | None:
    work = read(request, Checks("none")).slot.work
    if not isinstance(work, Iteration) or work.current != work.checkpoint_with(Role.TASKS):
        return None
    asked_about = [question.task for question in work.ledger.questions]
    if None in asked_about or work.kind.blockers(work, []):
        return None
    unasked = [task.id for task in work.ready_tasks() if task.id not in asked_about]
    return next((id for id in unasked if id not in stuck), None)


def holding(position: Position) -> list[str]:
    """The claims that hold, and the reviews that were made."""
    reviews = position.details().get("reviews", [])
    claims = [claim.id for claim in position.claims if claim.claimed and _holds(claim)]
    return [*claims, *(f"review {number}" for number in range(1, len(reviews) + 1))]


def _holds(claim: Claim) -> bool:
    """While tasks are open, only a few of the finished ones are checked again."""
    is_put_off = bool(claim.parent) and claim.verdict == "unchecked" and not claim.failing("tool")
    return is_put_off or claim.verdict in ("holds", "attested")


def step_name(position: Position) -> str:
    decision = position.decision
    repair = "repair of" if decision.route == "repair" else None
    return " ".join(filter(None, [repair, position.inner_step or decision.task or decision.at]))


def stashes(request: Request) -> list[str]:
    """Each as its hash, its name and its message, newest first."""
    return (Git(request.root).ask("stash", "list", "--format=%H %gd: %gs") or "").splitlines()


def stash_made_since(request: Request, before: list[str]) -> Stop | None:
    """The work and its record may be in it, so what is on the disk says nothing."""
    known = {line.partition(" ")[0] for line in before}
    for commit, _, name in (line.partition(" ") for line in stashes(request)):
        if commit not in known:
            ask = f"Files are in {name}. Will you bring them back with `git stash pop`?"
            return Stop("person", f"the agent has put work into {name.partition(':')[0]}", ask=ask)
    return None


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
    all_hold = all(_holds(claim) for claim in position.claims if claim.claimed)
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
