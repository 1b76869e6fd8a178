"""A position that many tests start from is reached once in a run, and copied for each of them."""

import shutil
import subprocess
from datetime import date
from pathlib import Path

from filelock import FileLock

_store = None


def keep_in(folder):
    """Name the folder that all of this run's workers share."""
    global _store
    folder.mkdir(exist_ok=True)
    _store = folder


def reached(name, build) -> Path:
    """The folder that `build(folder)` has filled. Copy it before you change it."""
    # The date is part of an iteration's id, and a run may pass midnight.
    folder = _store / f"{name}-{date.today()}"
    done = folder.with_suffix(".done")
    with FileLock(folder.with_suffix(".lock")):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            done.touch()
    return folder


def copy(source, destination):
    """With `cp`, which is several times as quick as shutil."""
    Path(destination).mkdir(parents=True, exist_ok=True)
    subprocess.run(["cp", "-a", f"{source}/.", destination], check=True)
