"""A small iteration whose checks are quick shell commands, and a way to get to any phase of it."""

import os
import shutil

from support import positions
from support.repo import Repo

PHASES = [
    "planning",
    "analysis",
    "spec_lock",
    "implementation",
    "testing",
    "archive",
    "merge",
    "complete",
]
GOAL = "Rate limiting"
CONFIG = "checks:\n  test: sh check.sh\napprovals: [spec_lock]\n"  # and so strict
# Counts its runs outside the project, so that a test can tell whether it ran.
CHECK = "echo run >> ../runs\n! grep -q BROKEN app.py\n"
# With -B no bytecode is left, which could outlive an edit made within the same second.
CHECK_APP = "python3 -BS -c 'import app; assert app.handle() == 429'"
CHECK_LIMITER = "python3 -BS -c 'import limiter; assert limiter.bucket == []'"
LIMITED_APP = "def handle(): return 429\n"
SPEC = f"""\
# Rate limiting

## Goal
No client can make more than 100 requests a minute.

## Acceptance
- A1 The 101st request in a minute gets 429.
  - check: `{CHECK_APP}`
"""
PLAN = f"""\
# Plan

## Analysis
All requests pass through app.py.

## Tasks
- T1 Add a token bucket
  - covers: A1
  - creates: limiter.py
  - check: `{CHECK_LIMITER}`
- T2 Use it for every request
  - covers: A1
  - changes: app.py
"""


def limited_app(comment):
    """An app.py that meets A1. With BROKEN in its comment, it fails the project's own check."""
    return f"{LIMITED_APP}# {comment}\n"


def add_application(repo):
    repo.write("app.py", "def handle(): ...\n")
    repo.write("check.sh", CHECK)
    repo.write(".didp/config.yaml", CONFIG)
    if (repo.root / ".git").exists():
        repo.commit("Add the application")


def application(root, *, launcher=False, git=True):
    """A project with the application and didp, idle."""
    _copy_position(None, root, launcher, git)
    repo = Repo(root, launcher=launcher)
    repo.as_copied = _circumstances(repo)
    return repo


def _copy_position(phase, root, launcher, git):
    """Each phase is reached from a copy of the one before it. None is the idle project."""

    def build(folder):
        if phase:
            before = None if phase == PHASES[0] else PHASES[PHASES.index(phase) - 1]
            _copy_position(before, folder / "project", launcher, git)
            _walk(Repo(folder / "project"), phase, SPEC, PLAN, GOAL)
            return
        repo = Repo.install(folder / "project", launcher=launcher, git=git)
        add_application(repo)
        Repo(repo.root).ok("status")  # so that each test does not parse the workflows again
        if git:  # fewer files to copy
            repo.git("repack", "-adqn")
            for sample in repo.root.glob(".git/hooks/*.sample"):
                sample.unlink()

    folder = positions.reached(f"{phase}-{launcher=}-{git=}", build)
    positions.copy(folder / "project", root)
    if (folder / "runs").exists():
        shutil.copy(folder / "runs", root.parent)


def _circumstances(repo):
    """Differs once a test has touched a file or the environment."""
    files = {
        os.path.join(folder, name): os.lstat(os.path.join(folder, name)).st_ctime_ns
        for folder, folders, names in os.walk(repo.root)
        for name in folders + names
    }
    return files, {**os.environ, "PYTEST_CURRENT_TEST": ""}


def check_runs(repo):
    runs = repo.root.parent / "runs"
    return len(runs.read_text().splitlines()) if runs.exists() else 0


def do_first_task(repo):
    repo.write("limiter.py", "bucket = []\n")


def do_second_task(repo):
    repo.write("app.py", LIMITED_APP)


def make_ready(repo, phase, spec=SPEC, plan=PLAN):
    """Do all that it takes to leave `phase`."""
    if phase == "planning":
        repo.write(repo.spec, spec)
    elif phase == "analysis":
        repo.write(repo.plan, plan)
    elif phase == "spec_lock":
        repo.ok("approve")
    elif phase == "implementation":
        done = repo.state["phase_progress"]["completed_tasks"]
        for task, work in (("T1", do_first_task), ("T2", do_second_task)):
            if task not in done:
                work(repo)
                repo.ok("task", "done", task)
    elif phase == "merge":
        repo.commit()


def reach(repo, phase, *, spec=SPEC, plan=PLAN, goal=GOAL):
    """Carry the iteration on to `phase`, starting it if need be.

    An untouched `application` on the usual way gets a copy of that position.
    """
    is_usual = (spec, plan, goal) == (SPEC, PLAN, GOAL)
    if is_usual and repo.as_copied and repo.as_copied == _circumstances(repo):
        launcher, git = (repo.root / ".didp/lib").exists(), (repo.root / ".git").exists()
        for entry in repo.root.iterdir():  # the folder itself may be the working directory
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        _copy_position(phase, repo.root, launcher, git)
        return repo
    return _walk(repo, phase, spec, plan, goal)


def reached_copy(repo, name, walk):
    """Turn an untouched `application` into what `walk` makes of one. That is done once in a run."""
    folder = positions.reached(name, lambda folder: walk(application(folder / "project")))
    shutil.rmtree(repo.root)
    positions.copy(folder / "project", repo.root)
    return repo


def _walk(repo, phase, spec, plan, goal):
    if repo.state["phase"]["name"] in (None, "complete"):
        repo.ok("start", goal)
    while (present := repo.state["phase"]["name"]) != phase:
        make_ready(repo, present, spec, plan)
        repo.ok("advance")
    return repo
