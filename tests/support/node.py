"""Game folders that hold the starter, with its real packages installed once for all tests."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
STARTER = ROOT / "templates" / "starter"
RUNNER = ROOT / "templates" / "runner"
RUNNER_IN_GAME = Path(".didp/cache/runner")
RUNNER_LINE = ("--require", f"./{RUNNER_IN_GAME}/typescript.cjs", RUNNER_IN_GAME / "main.ts")


def installed_packages() -> Path:
    """The starter's node_modules, from `npm ci` on first use of this lock file."""
    digest = hashlib.sha256((STARTER / "package-lock.json").read_bytes()).hexdigest()[:16]
    cache = ROOT / ".cache" / f"starter-{digest}"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "lock"):
        if not (cache / "installed").exists():
            for name in ("package.json", "package-lock.json"):
                shutil.copy(STARTER / name, cache)
            command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
            done = subprocess.run(command, cwd=cache, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            (cache / "installed").touch()
    return cache / "node_modules"


def link_packages(folder: Path) -> None:
    """Give `folder` the shared packages. Never run npm there: it would change them for all."""
    (folder / "node_modules").symlink_to(installed_packages(), target_is_directory=True)


def game_folder(folder: Path, files: dict[str, str] | None = None) -> Path:
    """Lay the starter, its packages and the runner in `folder`, then write `files` over them."""
    shutil.copytree(STARTER, folder, dirs_exist_ok=True)
    shutil.copytree(RUNNER, folder / RUNNER_IN_GAME, dirs_exist_ok=True)
    link_packages(folder)
    write_files(folder, files or {})
    return folder


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def node(folder: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = ["node", *map(str, arguments)]
    offline = {name: value for name, value in os.environ.items() if name != "NODE_EXTRA_CA_CERTS"}
    return subprocess.run(
        command, cwd=folder, env=offline, capture_output=True, encoding="utf-8", timeout=300
    )


def run_runner(folder: Path, *arguments: object, status: int = 0) -> dict:
    """The JSON that the runner prints."""
    done = node(folder, *RUNNER_LINE, *arguments)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)
