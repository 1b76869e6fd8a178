"""Hand one step after another to a new conversation, until there is a reason to stop."""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from didp.engine.position import Position
from didp.engine.run_lock import run_lock
from didp.engine.session import Request, Session, change
from didp.engine.storage.loaded_round import timestamp
from didp.run import grant, standing
from didp.run.clients.client import Client, Terms
from didp.run.conversation import Conversation
from didp.run.prompts import prompt_for
from didp.run.registry import Ran
from didp.run.standing import Stop
from didp.run.tally import MOST_FRUITLESS, Attempts, Tally, tally_for
from didp.system.cache import Cache
from didp.system.problems import RESUME, DidpError, Problem
from didp.text.escaping import clip
from didp.views.formatter import LAUNCHER

_RUNS_KEPT = 10
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 1800  # for a limit that does not say when it ends


@dataclass(frozen=True)
class Limits:
    steps: int
    minutes: float
    step_minutes: float
    dollars: float


class Run:
    def __init__(
        self, request: Request, agent: str, client: Client, arguments: list[str], limits: Limits
    ) -> None:
        self.request, self.limits = request, limits
        self.agent, self.client, self.arguments = agent, client, arguments
        self.cache = Cache(request.root)
        self.logs = self.cache.folder / "runs" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}"
        self.conversations: list[Conversation] = []
        self.position: Position | None = None
        self.signal_status: int | None = None  # the exit status, if a signal ended the run
        self._began = time.time()
        self._ended: float | None = None
        self._round = ""
        self._stuck: dict[str, Stop] = {}  # by task; "" for any other step

    @property
    def seconds(self) -> float:
        return (self._ended or time.time()) - self._began

    @property
    def cost(self) -> float | None:
        costs = [each.account.cost for each in self.conversations if each.account.cost is not None]
        return sum(costs) if costs else None

    def carry_out(self) -> Stop:
        with run_lock(self.request.root):
            try:
                stop = self._loop()
            except (KeyboardInterrupt, SystemExit) as ending:
                self.signal_status = getattr(ending, "code", 128 + signal.SIGINT)
                stop = Stop("interrupted", "it was interrupted")
            except DidpError as error:
                if not self.conversations:
                    raise
                ask, problems = "Will you put that right?", tuple(error.problems)
                stop = Stop("person", "didp cannot assess the work", ask=ask, problems=problems)
            self._ended = time.time()
            if self.conversations:
                with suppress(DidpError):  # it is why the run has stopped, and is told as that
                    change(self.request, lambda session: self._record(session, stop))
        return stop

    def _loop(self) -> Stop:
        position = self._assess()
        if stop := standing.reason_to_stop(self.request, position, None):
            return stop
        self._round = standing.round_id(position)
        tally = tally_for(self.cache, self._round, standing.holding(position))
        self._make_room_for_logs()
        while not (stop := self._over_budget()):
            before, stashes = position, standing.stashes(self.request)
            attempts = tally.attempts_at(before.decision.task)
            last = self._converse(position, tally, attempts)
            if stop := standing.stash_made_since(self.request, stashes):
                break
            position = self._assess()
            self._count(last, position, tally, attempts)
            stop = standing.reason_to_stop(self.request, position, before)
            if stop := stop or self._trouble(last, attempts):
                break
            if attempts.fruitless >= MOST_FRUITLESS:
                self._stuck[before.decision.task or ""] = _stall(last, attempts)
                position = self._assess()
                stop = standing.reason_to_stop(self.request, position, None)
            if stop := stop or self._stuck.get(position.decision.task or ""):
                break
        return stop

    def _assess(self) -> Position:
        request = replace(self.request, began=timestamp())
        self.position = standing.assessed(request, self._stuck)
        return self.position

    def _converse(self, position: Position, tally: Tally, attempts: Attempts) -> Conversation:
        number = len(self.conversations) + 1
        conversation = Conversation(standing.step_name(position), self.logs / f"{number:02}.log")
        terms = Terms(
            self.request.root,
            self.logs,
            [f"{LAUNCHER} {verb}" for verb in grant.VERBS],
            grant.granted_lines(self.request),
            min(self.limits.step_minutes * 60, self._seconds_left()),
            self.limits.dollars - (self.cost or 0),
            self.arguments,
        )
        launch = self.client.launch(terms)
        prompt = prompt_for(self.request, position, self.agent, terms.checks, attempts.failure)
        self.conversations.append(conversation)
        # Counted beforehand, or a run that is killed each time would never stall.
        attempts.fruitless += 1
        tally.save(self.cache)
        began = time.time()
        try:
            conversation.hold(self.client, launch, terms, prompt, lambda: self._label(position))
        finally:
            conversation.seconds = time.time() - began
        return conversation

    def _count(
        self, last: Conversation, position: Position, tally: Tally, attempts: Attempts
    ) -> None:
        last.gained = tally.gains(standing.holding(position))
        if last.gained:
            attempts.fruitless, attempts.failure = 0, []
        elif last.ended == "usage_limit":
            attempts.fruitless -= 1
        else:
            attempts.failure = last.failure()
        tally.save(self.cache)
        _tell(f"Step {len(self.conversations)}, {last.step}: {last.outcome}")

    def _trouble(self, last: Conversation, attempts: Attempts) -> Stop | None:
        """Waits out a usage limit, if the run's own limits allow that."""
        if last.ended == "usage_limit":
            return self._over_budget() or self._wait(last.account.resets_at)
        is_stuck = attempts.fruitless >= MOST_FRUITLESS
        if last.ended == "failed" and (is_stuck or last.account.is_fatal):
            fix = "See that the client is installed, logged in and paid for, and runs by itself."
            problem = Problem("agent_error", clip(last.account.error, 400), fix)
            return Stop("agent_error", "the agent's client fails", problems=(problem,))
        return None

    def _over_budget(self) -> Stop | None:
        limits = self.limits
        if len(self.conversations) >= limits.steps:
            return Stop("budget", f"it reached --max-steps {limits.steps}")
        if self._seconds_left() <= 0:
            return Stop("budget", f"it reached --max-minutes {limits.minutes:g}")
        if (self.cost or 0) >= limits.dollars:
            return Stop("budget", f"it reached --max-cost {limits.dollars:g}")
        return None

    def _seconds_left(self) -> float:
        return self.limits.minutes * 60 - self.seconds

    def _wait(self, resets_at: float | None) -> Stop | None:
        in_a_row = 0
        for each in self.conversations:
            in_a_row = in_a_row + 1 if each.ended == "usage_limit" else 0
        pause = min(_FIRST_WAIT_SECONDS * 4 ** (in_a_row - 1), _LONGEST_WAIT_SECONDS)
        until = max(resets_at or 0, time.time() + pause)
        clock = time.strftime("%a %H:%M:%S", time.localtime(until))
        if until - time.time() >= self._seconds_left():
            limit = f"--max-minutes {self.limits.minutes:g}"
            return Stop("budget", f"waiting until {clock} for the usage limit would pass {limit}")
        _tell(f"Waiting until {clock} for the usage limit.")
        while (left := until - time.time()) > 0:  # in pieces, since the machine may go to sleep
            time.sleep(min(left, 60))
        return None

    def _label(self, position: Position) -> str:
        parts = [f"step {len(self.conversations)}", clip(self.conversations[-1].step, 24)]
        if tasks := [claim for claim in position.claims if claim.parent]:
            parts.append(f"{sum(task.claimed for task in tasks)}/{len(tasks)} tasks")
        return ", ".join([*parts, *self._spending()])

    def _spending(self) -> list[str]:
        """The time, and the cost if it is known."""
        seconds = self.seconds
        taken = f"{seconds:.0f} s" if seconds < 60 else f"{seconds / 60:.0f} min"
        if self.cost is None:
            return [taken]
        # A client that was ended has not said what it spent.
        is_whole = all(each.account.cost is not None for each in self.conversations)
        return [taken, f"${self.cost:.2f}" if is_whole else f"at least ${self.cost:.2f}"]

    def summary(self, stop: Stop) -> str:
        count = len(self.conversations)
        if not count:
            return f"No agent was started, because {stop.why}."
        held = "1 conversation" if count == 1 else f"{count} conversations"
        gained = list(dict.fromkeys(id for each in self.conversations for id in each.gained))
        return (
            f"An unattended run held {held} with {self.agent} ({', '.join(self._spending())}) and "
            f"finished {clip(', '.join(gained), 200) or 'nothing'}. It stopped because {stop.why}."
        )

    def _record(self, session: Session, stop: Stop) -> None:
        if session.work.round.id == self._round:
            event = Ran(
                summary=self.summary(stop),
                agent=self.agent,
                stopped=stop.reason,
                steps=len(self.conversations),
                seconds=round(self.seconds),
                cost=self.cost,
                quiet=True,
            )
            session.work.record(event)

    def _make_room_for_logs(self) -> None:
        earlier = sorted(filter(Path.is_dir, self.logs.parent.glob("*")))
        for folder in earlier[: 1 - _RUNS_KEPT]:
            shutil.rmtree(folder, ignore_errors=True)


def _stall(last: Conversation, attempts: Attempts) -> Stop:
    fix = "Do this step together with the agent, or grant it what it lacked."
    problem = Problem(
        "stalled", f"they worked on {last.step}", fix, detail="\n".join(attempts.failure)
    )
    why = f"{attempts.fruitless} conversations in a row made no new claim that holds"
    return Stop("stalled", why, RESUME, problems=(problem,))


def _tell(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
