"""`typecheck`: the project's own type checker has covered the game, and found nothing."""

from dataclasses import replace

from didp.engine.model.claims import Finding
from didp.engine.proofs.context import ProofContext
from didp.game.proofs.shared import checked, recorded
from didp.game.runtimes import runtime_for
from didp.game.runtimes.checker import check_types, find_checker, switched_off
from didp.game.runtimes.node import ToolMissing
from didp.game.runtimes.runtime import Runtime
from didp.proving.verdict import Outcome
from didp.system.problems import Problem, as_warning, warning

_LAST_PASS = "engine-at-last-pass"
_NO_SWITCHES = "nothing_switched_off"  # a key of the evidence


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
    if found.verdict != "holds":
        return [found]
    places = switched_off(runtime.root)
    if places:
        return [_switched_off(context, found, places)]
    return [replace(found, evidence={**found.evidence, _NO_SWITCHES: True})]


def _switched_off(context: ProofContext, found: Finding, places: list[str]) -> Finding:
    message = "the check for mistakes is switched off in a part of the game"
    fix = "Remove these comments, and mend what the check then finds. Then run `didp resume`."
    problem = Problem("check_switched_off", message, fix, detail="\n".join(places[:8]))
    is_older_than_this_check = context.claimed and not recorded(context, _NO_SWITCHES)
    if is_older_than_this_check or context.work.ledger.hand_kept:
        return replace(found, problem=as_warning(problem))
    return replace(found, verdict="fails", problem=problem, cause="command")


def _engine_change(context: ProofContext, runtime: Runtime, now: str | None) -> list[Finding]:
    cached = context.work.project.cache.load(_LAST_PASS).get("version")
    before = cached or next(iter(recorded(context, "engine")), None)
    if not before or not now or before == now:
        return []
    old, new = (version.partition("+")[0] for version in (before, now))
    numbers = f" (from {old} to {new})" if old != new else ""
    message = f"{runtime.name}, which runs the game, has changed{numbers} since this last worked."
    return [Finding("holds", warning("engine_changed", message, "Adapt the code to that version."))]
