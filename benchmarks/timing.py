"""Time commands in shuffled rounds, so that a busy moment costs each of them the same."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

_WATCH = """\
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    folder: Path
    stdin: str = ""
    preceded_by: "Command | None" = None  # runs before each measurement, and is not part of it

    def prepare(self) -> None:
        if self.preceded_by:
            self.preceded_by.output()

    def output(self) -> str:
        done = subprocess.run(
            self.arguments, cwd=self.folder, input=self.stdin, capture_output=True, text=True
        )
        if done.returncode != 0:
            raise SystemExit(f"{self.arguments} failed:\n{done.stdout}{done.stderr}")
        return done.stdout


@dataclass(frozen=True)
class Cost:
    milliseconds: float  # the median
    megabytes: float  # the peak of the largest process


def measure(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    for command in commands.values():
        command.output()  # fills each tool's caches, and stops at one that fails
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(commands), len(commands)):
            commands[name].prepare()
            began = time.perf_counter()
            commands[name].output()
            seconds[name].append(time.perf_counter() - began)
    return {
        name: Cost(1000 * statistics.median(seconds[name]), _peak_megabytes(command))
        for name, command in commands.items()
    }


def _peak_megabytes(command: Command) -> float:
    """A child starts with its parent's peak, so a small process has to be the parent."""
    command.prepare()
    watched = replace(command, arguments=[sys.executable, "-S", "-c", _WATCH, *command.arguments])
    return int(watched.output()) / 1024
