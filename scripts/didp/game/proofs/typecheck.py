"""`typecheck`: the project's own type checker has covered the game, and found nothing."""

from didp.engine.model.claims import Finding
from didp.engine.proofs.context import ProofContext
from didp.game.proofs.shared import checked, recorded
from didp.game.runtimes import runtime_for
from didp.game.runtimes.checker import check_types, find_checker
from didp.game.runtimes.node import ToolMissing
from didp.game.runtimes.runtime import Runtime
from didp.proving.verdict import Outcome
from didp.system.problems import warning

_LAST_PASS = "engine-at-last-pass"


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    runtime, cache = runtime_for(context.work.project.root), context.work.project.cache
    try:
        checker = find_checker(runtime)
    except ToolMissing as missing:
        return [Finding("fails", missing.problems[0], "tool")]
    version = runtime.version()

    def run() -> Outcome:
        if problem := check_types(runtime, checker):
            return Outcome(problem, "tool" if problem.code == "nothing_checked" else "command")
        cache.store(_LAST_PASS, {"version": version})
        return Outcome(data={"engine": version})

    tools = f"{checker} {runtime.version_of(checker)} --noEmit, on {runtime.name} {version}"
    found = checked(context, "type check", tools, run)
    if found.fails_by("command"):
        return [found, *_engine_change(context, runtime, version)]
    return [found]


def _engine_change(context: ProofContext, runtime: Runtime, now: str | None) -> list[Finding]:
    cached = context.work.project.cache.load(_LAST_PASS).get("version")
    before = cached or next(iter(recorded(context, "engine")), None)
    if not before or not now or before == now:
        return []
    old, new = (version.partition("+")[0] for version in (before, now))
    numbers = f" (from {old} to {new})" if old != new else ""
    message = f"{runtime.name}, which runs the game, has changed{numbers} since this last worked."
    return [Finding("holds", warning("engine_changed", message, "Adapt the code to that version."))]
