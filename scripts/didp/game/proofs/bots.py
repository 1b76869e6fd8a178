"""`bots`: bots finish seeded games, at the smallest and at the largest table."""

from dataclasses import replace
from typing import Any

from didp.engine.model.claims import Finding, attested
from didp.engine.proofs.check_runner import Outcome
from didp.engine.proofs.context import ProofContext
from didp.game.proofs.shared import checked, new_action
from didp.game.runtimes import runtime_for
from didp.game.runtimes.runtime import Runtime
from didp.system.problems import Problem, warning

_GAMES = 10  # at each table
_FAULTS = {
    "throws": "the game broke",
    "stuck": "the game got stuck",
    "never_ends": "the game never ended",
    "illegal_move": "a move was offered and then refused",
    "nan": "a number went wrong",
}


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    runtime = runtime_for(context.work.project.root)
    identity = f"{_GAMES} games at each table, on {runtime.name} {runtime.version()}"
    found = checked(context, "bots", identity, lambda: _play(runtime))
    if context.work.ledger.hand_kept and found.verdict != "holds":
        advice = found.problem and replace(found.problem, severity="warning")
        return [replace(attested("begun without didp, so bot games only advise"), problem=advice)]
    name, used = new_action(context), found.evidence.get("used")
    if found.verdict == "holds" and name and used and name not in used:
        fix = "Check that a player can ever take it, and ask the designer to try it."
        unused = warning("action_unused", f"the bots never used the action `{name}`", fix)
        return [replace(found, problem=unused)]
    return [found]


def _play(runtime: Runtime) -> Outcome:
    def simulate(players: int | None) -> dict[str, Any]:
        return runtime.run(
            "simulate", games=_GAMES, seed="didp", players=players, timeout_seconds=300
        )

    runs = [simulate(None)]
    if runs[0]["max_players"] != runs[0]["players"] and not _fault(runs[0]):
        runs.append(simulate(runs[0]["max_players"]))
    games = [game for run in runs for game in run["games"]]
    used = sorted({action for game in games for action in game["actions"]})
    return Outcome(_fault(runs[-1]), data={"games": len(games), "used": used})


def _fault(run: dict[str, Any]) -> Problem | None:
    faulty = [game for game in run["games"] if game["fault"]]
    if not faulty:
        return None
    fault = faulty[0]["fault"]
    share = f"{len(faulty)} of {len(run['games'])} games with {run['players']} players"
    facts = {"action": fault["action"], "at": fault["where"], "seed": faulty[0]["seed"]}
    place = ", ".join(f"{label} {value}" for label, value in facts.items() if value)
    return Problem(
        f"game_{fault['kind']}",
        f"{share} could not be finished: {_FAULTS[fault['kind']]}",
        "Fix the rules, then run `didp resume`.",
        detail=f"{fault['message'][:400]}\n{place}",
    )
