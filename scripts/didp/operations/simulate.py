"""`simulate` and `share`: have bots play the game, or pack it for a friend."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from didp.core.playtests import Fault, Record, Summary, faults_in, skill_in, summarise
from didp.core.problems import DidpError, refusal
from didp.engines import engine_for
from didp.engines.boardgameio import BoardgameIo
from didp.engines.engine import Engine
from didp.operations.outputs import require_free, write_output
from didp.operations.session import changing
from didp.stores import balance
from didp.stores.design import read_design
from didp.stores.project import Project
from didp.stores.work import timestamp
from didp.system import transaction


@dataclass(frozen=True)
class Table:
    """How the games are played. None leaves the choice to the engine."""

    seed: str
    players: int | None = None
    max_moves: int | None = None


def simulate(
    root: Path, table: Table, games: int, thinking_games: int, jobs: int | None
) -> tuple[Summary, Summary | None]:
    """What the bots found, and what they found in the version before."""
    engine, version = _engine(root), balance.rules_version(root)
    is_ours = isinstance(engine, BoardgameIo)
    if thinking_games and not is_ours:
        message = f"didp has no thinking bot for a {engine.name} game"
        raise refusal("not_for_engine", message, "Run `didp simulate` without it.")
    run = engine.run("simulate", games=games, jobs=jobs, **vars(table))
    players = run["players"]
    summary = summarise(run["games"], players, run["actions"])
    summary = replace(summary, stopped_early=run["stopped_early"])
    if thinking_games and not summary.stopped_early:
        # Apart from the others, which it would skew, and equally often in each seat.
        count = ceil(thinking_games / players) * players
        thought = engine.run("simulate", games=count, jobs=jobs, thinking=True, **vars(table))
        skill = None if thought["stopped_early"] else skill_in(thought["games"], players)
        summary = replace(summary, skill=skill, faults=faults_in(run["games"] + thought["games"]))
    faults = [
        replace(fault, replay=_replay_command(fault, players, table) if is_ours else None)
        for fault in summary.faults
    ]
    summary = replace(summary, faults=faults, seed=table.seed, version=version, at=timestamp())
    if balance.rules_version(root) != version:
        message = "the rules changed while the bots were playing"
        raise refusal("rules_changed", message, "Run `didp simulate` again.")
    with changing(root) as project:
        known = balance.summaries(root)
        balance.stage(project.files, summary)
        transaction.commit(project.files)
    earlier = [each for each in known if each.version != version and each.players == players]
    return summary, earlier[-1] if earlier else None


def replay(root: Path, table: Table, thinking_seat: int | None) -> Record:
    return _engine(root).run("replay", thinking_seat=thinking_seat, **vars(table))


def share(root: Path, place: Path) -> None:
    require_free(place)
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "game.html")
        _engine(root).run("share", str(built))
        write_output(root, place, built.read_text(encoding="utf-8"))


def game_name(root: Path) -> str:
    with suppress(DidpError):
        design = read_design(Project(root))
        if design and design.is_ours and "name" in design.answers:
            return design.answers["name"]
    return root.name


def _engine(root: Path) -> Engine:
    if not (root / balance.RULES).is_dir():
        message = f"there is no game to play yet: {balance.RULES} is missing"
        raise refusal("no_game", message, "Run `didp resume --workflow game` to make one.")
    return engine_for(root)


def _replay_command(fault: Fault, players: int, table: Table) -> str:
    command = f"didp simulate --replay {fault.seed} --players {players}"
    if fault.thinking_seat is not None:
        command += f" --thinking-player {fault.thinking_seat + 1}"
    return command + (f" --max-moves {table.max_moves}" if table.max_moves else "")
