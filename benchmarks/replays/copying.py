"""Time the workspace of a project with 10,000 files and ordinary packages."""

import os
import statistics
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path

from didp.proving.workspace.workspace import Workspace
from didp.system.files import OldFile
from didp.system.temporary import private_folder

FILES, ROUNDS = 10_000, 5
NODE = (
    "vite@7 vitest@4 jsdom@26 jest@30 webpack@5 typescript@5 eslint@9 typescript-eslint@8 "
    "prettier@3 react@19 react-dom@19 express@5 lodash@4 date-fns@4"
)
PYTHON = "django pandas sqlalchemy requests pytest mypy ruff"
SETUPS = {
    "no packages": "true",
    "node_modules": f"npm install --silent --prefix . {NODE}",
    "a virtual environment": f"uv venv -q && uv pip install -q --python .venv {PYTHON}",
}


def make_project(root, setup):
    for n in range(FILES):
        (root / f"src/{n % 500}").mkdir(parents=True, exist_ok=True)
        (root / f"src/{n % 500}/{n}.py").write_text(f"value = {n % 50:4}\n" * 300)
    (root / ".gitignore").write_text("node_modules/\n.venv/\n")
    line = f"{setup} && git init -q && git add -A && sync"
    subprocess.run(line, shell=True, cwd=root, check=True)


@contextmanager
def timed(times):
    """Add the wall time, and the CPU time of this process and of its children."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    times.append((time.perf_counter() - wall, sum(os.times()[:4]) - cpu))


def measure(root):
    times = defaultdict(list)
    for _ in range(ROUNDS):
        with ExitStack() as stack:
            with timed(times["making"]):
                workspace = Workspace(root, stack.enter_context(private_folder()))
                workspace.show({})
            with timed(times["putting back"]):
                workspace.show({"src/0/0.py": OldFile(b"")})
            with timed(times["removing"]):
                stack.close()
    return times


def describe_packages(root):
    files = [p for top in ("node_modules", ".venv") for p in (root / top).rglob("*") if p.is_file()]
    return f"{len(files):,} files, {sum(p.stat().st_size for p in files) >> 20} MB"


def main():
    for name, setup in SETUPS.items():
        with private_folder() as folder:
            (root := Path(folder, "project")).mkdir()
            make_project(root, setup)
            print(f"{FILES:,} files and {name} ({describe_packages(root)}), median of {ROUNDS}")
            for step, rounds in measure(root).items():
                wall, cpu = map(statistics.median, zip(*rounds, strict=True))
                print(f"  {step:13} {wall:5.2f} s, with {cpu:.2f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
