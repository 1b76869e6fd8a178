"""`typecheck`: the project's own type checker has covered the game, and found nothing."""

from didp.core.claims import Finding
from didp.core.problems import warning
from didp.engines import engine_for
from didp.engines.checker import check_types, find_checker
from didp.engines.engine import Engine
from didp.engines.node import ToolMissing
from didp.proofs._checks import Outcome
from didp.proofs._game import checked, recorded
from didp.proofs._trial import Trial

_LAST_PASS = "engine-at-last-pass"


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    engine, cache = engine_for(trial.work.project.root), trial.work.project.cache
    try:
        checker = find_checker(engine)
    except ToolMissing as missing:
        return [Finding("fails", missing.problems[0], "tool")]
    version = engine.version()

    def run() -> Outcome:
        if problem := check_types(engine, checker):
            return Outcome(problem, "tool" if problem.code == "nothing_checked" else "command")
        cache.store(_LAST_PASS, {"version": version})
        return Outcome(data={"engine": version})

    tools = f"{checker} {engine.version_of(checker)} --noEmit, on {engine.name} {version}"
    found = checked(trial, "type check", tools, run)
    return (
        [found, *_engine_change(trial, engine, version)] if found.fails_by("command") else [found]
    )


def _engine_change(trial: Trial, engine: Engine, now: str | None) -> list[Finding]:
    cached = trial.work.project.cache.load(_LAST_PASS).get("version")
    before = cached or next(iter(recorded(trial, "engine")), None)
    if not before or not now or before == now:
        return []
    old, new = (version.partition("+")[0] for version in (before, now))
    numbers = f" (from {old} to {new})" if old != new else ""
    message = f"{engine.name}, which runs the game, has changed{numbers} since this last worked."
    return [Finding("holds", warning("engine_changed", message, "Adapt the code to that version."))]
