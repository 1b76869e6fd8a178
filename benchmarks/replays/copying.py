"""Time the scratch copy of a tree of 10,000 files."""

import os
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from didp.system.files import OldFile
from didp.system.scratch import scratch_copy

FILES, ROUNDS = 10_000, 5


def clocks():
    """Wall time, and the CPU time of this process and of git."""
    return time.perf_counter(), sum(os.times()[:4])


def main():
    with TemporaryDirectory() as folder:
        root = Path(folder)
        for n in range(FILES):
            (root / f"src/{n % 500}").mkdir(parents=True, exist_ok=True)
            (root / f"src/{n % 500}/{n}.py").write_text(f"value = {n % 50:4}\n" * 300)
        subprocess.run("git init -q && git add -A", shell=True, cwd=root, check=True)
        made, removed = [], []
        for _ in range(ROUNDS):
            began = clocks()
            with scratch_copy(root, {"src/0/0.py": OldFile(b"")}):
                ready = clocks()
            made.append([b - a for a, b in zip(began, ready, strict=True)])
            removed.append([b - a for a, b in zip(ready, clocks(), strict=True)])
    for what, rounds in (("Making", made), ("Removing", removed)):
        wall, cpu = map(statistics.median, zip(*rounds, strict=True))
        print(f"{what} a copy of {FILES:,} files: {wall:.2f} s, with {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main()
