"""`simulate` and `share`: have bots play the game, or pack it for a friend."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from didp.engine.session import changing
from didp.engine.storage.loaded_round import timestamp
from didp.engine.storage.project import Project
from didp.game.balance import store as balance
from didp.game.balance.playtests import Fault, Record, Summary, faults_in, skill_in, summarise
from didp.game.design_store import read_design
from didp.game.runtimes import runtime_for
from didp.game.runtimes.boardgameio import BoardgameIo
from didp.game.runtimes.runtime import Runtime
from didp.system import transaction
from didp.system.problems import DidpError, refusal
from didp.views.outputs import require_free, write_output


@dataclass(frozen=True)
class SimulationOptions:
    """How the games are played. None leaves the choice to the engine."""

    seed: str
    players: int | None = None
    max_moves: int | None = None


def simulate(
    root: Path, options: SimulationOptions, games: int, thinking_games: int, jobs: int | None
) -> tuple[Summary, Summary | None]:
    """What the bots found, and what they found in the version before."""
    runtime, version = _runtime(root), balance.rules_version(root)
    is_ours = isinstance(runtime, BoardgameIo)
    if thinking_games and not is_ours:
        message = f"didp has no thinking bot for a {runtime.name} game"
        raise refusal("not_for_engine", message, "Run `didp simulate` without it.", "didp simulate")
    run = runtime.run("simulate", games=games, jobs=jobs, **vars(options))
    players = run["players"]
    summary = summarise(run["games"], players, run["actions"])
    summary = replace(summary, stopped_early=run["stopped_early"])
    if thinking_games and not summary.stopped_early:
        # Apart from the others, which it would skew, and equally often in each seat.
        count = ceil(thinking_games / players) * players
        thought = runtime.run("simulate", games=count, jobs=jobs, thinking=True, **vars(options))
        skill = None if thought["stopped_early"] else skill_in(thought["games"], players)
        summary = replace(summary, skill=skill, faults=faults_in(run["games"] + thought["games"]))
    faults = [
        replace(fault, replay=_replay_command(fault, players, options) if is_ours else None)
        for fault in summary.faults
    ]
    summary = replace(summary, faults=faults, seed=options.seed, version=version, at=timestamp())
    if balance.rules_version(root) != version:
        message = "the rules changed while the bots were playing"
        raise refusal("rules_changed", message, "Run `didp simulate` again.", "didp simulate")
    with changing(root) as project:
        known = balance.summaries(root)
        balance.stage(project.files, summary)
        transaction.commit(project.files)
    earlier = [each for each in known if each.version != version and each.players == players]
    return summary, earlier[-1] if earlier else None


def replay(root: Path, options: SimulationOptions, thinking_seat: int | None) -> Record:
    return _runtime(root).run("replay", thinking_seat=thinking_seat, **vars(options))


def share(root: Path, place: Path) -> None:
    require_free(place)
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "game.html")
        _runtime(root).run("share", str(built))
        write_output(root, place, built.read_text(encoding="utf-8"))


def game_name(root: Path) -> str:
    with suppress(DidpError):
        design = read_design(Project(root))
        if design and design.is_ours and "name" in design.answers:
            return design.answers["name"]
    return root.name


def _runtime(root: Path) -> Runtime:
    if not (root / balance.RULES).is_dir():
        message = f"there is no game to play yet: {balance.RULES} is missing"
        raise refusal(
            "no_game",
            message,
            "Run `didp resume --workflow game` to make one.",
            "didp resume --workflow game",
        )
    return runtime_for(root)


def _replay_command(fault: Fault, players: int, options: SimulationOptions) -> str:
    command = f"didp simulate --replay {fault.seed} --players {players}"
    if fault.thinking_seat is not None:
        command += f" --thinking-player {fault.thinking_seat + 1}"
    return command + (f" --max-moves {options.max_moves}" if options.max_moves else "")
