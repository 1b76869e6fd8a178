"""Run checks, and remember each result together with the content that it is true for."""

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from didp.engine.model.claims import Cause, Finding
from didp.engine.storage.loaded_round import LoadedRound
from didp.system.cache import Cache
from didp.system.naming import Hashes, digest
from didp.system.problems import Problem
from didp.system.tree import fingerprint_of

Effort = Literal["none", "brief", "quick", "all"]
BRIEF_SECONDS = 10  # for all checks together, going by their last runs
SLOW_SECONDS = 60
_MOST_RUNS = 3  # of one check in one command, while the files keep changing under it
_SOURCE_CODE = re.compile(
    r"\.(pyi?|[mc]?js|[jt]sx|ts|vue|svelte|go|rs|java|kt|[ch](pp)?|cc|cs|rb|php|swift|sh|sql)$"
)


@dataclass(frozen=True)
class Outcome:
    """What one run found. With no problem, it passed."""

    problem: Problem | None = None
    cause: Cause = "command"
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    name: str
    identity: str  # all that the result depends on, besides the files; shown as evidence
    execute: Callable[[Path], Outcome]  # is given the path for its log
    paths: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    fingerprint: str
    seconds: float
    passed_in: str | None = None  # the last round in which it passed


class MustRunUnlocked(Exception):
    """A check has to run, and would keep every other command waiting."""


class Checks:
    """Lives as long as the command, so that nothing runs twice on the same content."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.holding_lock = False
        self.edits_seen = 0  # runs during which a file changed
        self.put_off: dict[str, float] = {}  # for brevity; each with the seconds of its last run
        self._began = time.monotonic()
        self._results: dict[str, Result] = {}
        self._runs: Counter[str] = Counter()
        self._touched: dict[str, set[str]] = {}

    def finding(self, work: LoadedRound, job: Job) -> Finding:
        if job.name in work.ledger.waivers:
            return Finding("unchecked", check=job.name)  # the waiver takes its place
        job = _scoped(work, job)
        result = self._result(work, job)
        if result is None:
            return Finding("unchecked", self._restless(job), "command", job.name)
        ran = {"check": job.name, "run": job.identity, "content": result.fingerprint}
        evidence = {**ran, "seconds": result.seconds, **result.outcome.data}
        problem = result.outcome.problem
        return Finding(
            "fails" if problem else "holds",
            problem and replace(problem, message=f"{job.name}: {problem.message}"),
            result.outcome.cause,
            job.name,
            regressed=result.passed_in == work.round.id,
            evidence=evidence,
        )

    def _result(self, work: LoadedRound, job: Job) -> Result | None:
        key = _key(job)
        stored = self._results.get(key) or _load(work.project.cache, key)
        is_current = stored and stored.fingerprint == work.tree.fingerprint(job.paths)
        if stored and is_current:
            if key in self._results or not stored.outcome.problem or self.effort == "none":
                return stored
        elif stored and self.effort == "quick" and stored.seconds > SLOW_SECONDS:
            return None
        left = BRIEF_SECONDS - (time.monotonic() - self._began)
        if self.effort == "brief" and not (stored and stored.seconds < left):
            self.put_off[key] = stored.seconds if stored else 0
            return stored if is_current else None
        while self.effort != "none" and self._runs[key] < _MOST_RUNS:
            if self.holding_lock:
                raise MustRunUnlocked
            if result := self._run(work, job, stored.passed_in if stored else None):
                self._results[key] = result
                work.project.cache.store(f"results/{key}", asdict(result))
                return result
        return None

    def _run(self, work: LoadedRound, job: Job, passed_in: str | None) -> Result | None:
        """None if the content changed meanwhile: then nobody knows what the result is about."""
        key, tree = _key(job), work.tree
        self._runs[key] += 1
        before, content_before = tree.files, tree.content(job.paths)
        began = time.monotonic()
        outcome = job.execute(work.project.cache.folder / f"logs/{key}.log")
        seconds = round(time.monotonic() - began, 2)
        tree.look_again()
        check_outputs = self._check_outputs(key, before, tree.files, tree.check_outputs)
        tree.add_check_outputs(check_outputs)
        self.edits_seen += tree.files != before
        fingerprint = tree.fingerprint(job.paths)
        expected = {p: h for p, h in content_before.items() if p not in check_outputs}
        if fingerprint != fingerprint_of(expected):
            return None
        return Result(
            outcome, fingerprint, seconds, passed_in if outcome.problem else work.round.id
        )

    def _check_outputs(self, key: str, before: Hashes, after: Hashes, known: Hashes) -> Hashes:
        """Tell what the check left from what somebody edited while it ran.

        Source code is never a check's output. Another file is, if it is new, if it was one
        before, or if it changed during two runs in a row.
        """
        touched = {path for path, content in after.items() if before.get(path) != content}
        again, self._touched[key] = self._touched.get(key, set()), touched
        return {
            path: after[path]
            for path in touched
            if not is_source_code(path)
            and (known.get(path) == before.get(path) or path not in before or path in again)
        }

    def _restless(self, job: Job) -> Problem | None:
        key = _key(job)
        if self._runs[key] < _MOST_RUNS:
            return None
        names = ", ".join(sorted(self._touched.get(key, ()))[:5]) or "files"
        message = f"{job.name}: {names} changed during each run, so no result counts"
        fix = "Let the edits finish, or make the check leave them alone. Then run `didp validate`."
        return Problem("content_changed", message, fix, next="didp validate")


def _scoped(work: LoadedRound, job: Job) -> Job:
    """Paths that match nothing would keep a pass for ever, so then every file counts."""
    is_void = job.paths and work.tree.fingerprint(job.paths) == fingerprint_of({})
    return replace(job, paths=[]) if is_void else job


def _key(job: Job) -> str:
    return digest([job.identity, job.paths])


@lru_cache(maxsize=64)  # many tasks share a command; each pass has a Cache of its own
def _load(cache: Cache, key: str) -> Result | None:
    return cache.load_as(f"results/{key}", Result)


def is_source_code(path: str) -> bool:
    return bool(_SOURCE_CODE.search(path))
