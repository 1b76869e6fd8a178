"""Time commands in shuffled rounds, so that a busy moment costs each of them the same."""

import os
import random
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    folder: Path
    stdin: str = ""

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
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(commands), len(commands)):
            samples[name].append(_once(commands[name]))
    return {
        name: Cost(statistics.median(time for time, _ in rows), max(peak for _, peak in rows))
        for name, rows in samples.items()
    }


def _once(command: Command) -> tuple[float, float]:
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command.arguments, cwd=command.folder, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    ) as process:
        assert process.stdin
        process.stdin.write(command.stdin.encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return (time.perf_counter() - began) * 1000, usage.ru_maxrss / 1024
