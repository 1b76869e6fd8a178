"""Time `didp simulate` beside boardgame.io's own `Simulate` loop, on the starter game, and a
default `--thinking` run on a game of 40 cards and 50 moves.

The contenders take turns, so that a busy machine slows them alike. Start-up is included.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from support.card_game import NAMES, card_game  # noqa: E402
from support.node import game_folder  # noqa: E402

PEER = """\
import { RandomBot, Simulate } from 'boardgame.io/ai'
import { InitializeGame, ProcessGameConfig } from 'boardgame.io/internal'
import { game as rules } from './src/rules/index'

let finished = 0
for (let index = 0; index < Number(process.argv[2]); index++) {
  const game = ProcessGameConfig({ ...rules, seed: `1-${index}` })
  const bots = new RandomBot({ enumerate: game.ai.enumerate, seed: `1-${index}` })
  const { state } = await Simulate({ game, bots, state: InitializeGame({ game, numPlayers: 2 }) })
  if (state.ctx.gameover) finished += 1
}
console.log(JSON.stringify({ finished }))
"""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], mode: str, folder: Path, games: int) -> tuple[float, float]:
    environment = {**os.environ, "NODE_ENV": mode, "PYTHONPATH": str(ROOT / "scripts")}
    began, used = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    if json.loads(done.stdout)["finished"] != games:
        sys.exit(f"Not every game finished: {command}")
    return time.perf_counter() - began, cpu_seconds() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--thinking-runs", type=int, default=1)
    arguments = parser.parse_args()
    games = str(arguments.games)
    ours = [sys.executable, "-m", "didp", "simulate", "--json", "--games", games]
    peer = ["node", "--import", "tsx", "peer.ts", games]
    contenders = {
        "didp simulate": (ours, "development"),
        "didp simulate --jobs 1": ([*ours, "--jobs", "1"], "development"),
        "Simulate, NODE_ENV=production": (peer, "production"),
    }
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = game_folder(Path(scratch, "starter"), {"peer.ts": PEER})
        for command in (ours, peer):  # one game each, so that no run pays for compiling
            timed([*command[:-1], "1"], "production", folder, 1)
        for _ in range(arguments.runs):
            for name, (command, mode) in contenders.items():
                times[name].append(timed(command, mode, folder, arguments.games))
        points = {name: 1 + index % 5 for index, name in enumerate(NAMES)}
        folder = game_folder(Path(scratch, "cards"), card_game(25, **points))
        for _ in range(arguments.thinking_runs):
            taken = timed([*ours, "--thinking"], "development", folder, arguments.games)
            times["didp simulate --thinking, 40 cards"].append(taken)
    print(f"{games} games, {os.cpu_count()} cores\n")
    print("| Loop | Median of | Wall (s) | CPU (s) |\n|---|---|---|---|")
    for name, runs in times.items():
        wall, cpu = (median(column) for column in zip(*runs, strict=True))
        print(f"| {name} | {len(runs)} | {wall:.2f} | {cpu:.2f} |")


if __name__ == "__main__":
    main()
