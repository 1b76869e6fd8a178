"""Monorepo subfolders, worktrees, and what `setup git` and `setup precommit` leave in git."""

import pytest

from support.branches import integrate, try_git, work_on
from support.iteration import add_application
from support.repo import Repo

HOOKS = {
    "shell": "#!/bin/sh\nexec touch ../hook-ran\n",
    "python": "#!/usr/bin/env python3\nopen('../hook-ran', 'w').close()\n",
}


def monorepo(tmp_path, launcher=False):
    top = Repo(tmp_path / "top")
    apps = [
        Repo(Repo.install(top.root / "apps" / name, git=False, launcher=launcher).root)
        for name in ("a", "b c")
    ]
    for app in apps:
        add_application(app)
        app.write("src/main.py", "pass\n")
    top.git("init", "-qb", "main")
    top.commit()
    return top, *apps


@pytest.mark.slow
def test_only_the_nearest_project_changes(tmp_path):
    top, a, b = monorepo(tmp_path)
    before = b.contents()
    a.ok("start", "One", cwd="src")
    a.delete("iteration_state.yaml")
    assert a.ok("recover", cwd="src")["goal"] == "One"
    assert all("apps/a/" in line for line in top.git("status", "--porcelain").splitlines())
    assert b.contents() == before


@pytest.mark.slow
@pytest.mark.parametrize("driven", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_worktree_of_a_subfolder_rebases(tmp_path, driven):
    top, a, b = monorepo(tmp_path, launcher=driven)
    for app in (b, a) if driven else ():
        app.ok("setup", "git")
    top.commit()
    top.git("worktree", "add", "-q", "../side")
    side = Repo(tmp_path / "side/apps/b c")
    work_on(side, "Mine", "analysis")
    work_on(b, "Theirs", "spec_lock")
    assert integrate(side, "rebase", "main") == (0 if driven else 1)
    assert (side.ok("status")["goal"], b.ok("status")["goal"]) == ("Mine", "Theirs")


@pytest.mark.slow
@pytest.mark.parametrize("kind, folder", [("shell", ".git/hooks"), ("python", ".githooks")])
def test_the_check_stops_a_false_claim_and_the_earlier_hook_still_runs(installed, kind, folder):
    repo, hook = Repo(installed.root), f"{folder}/pre-commit"
    repo.write(hook, HOOKS[kind])
    (repo.root / hook).chmod(0o755)
    if folder == ".githooks":
        repo.git("config", "core.hooksPath", folder)
    repo.ok("setup", "precommit")
    assert repo.ok("setup", "precommit")["effects"] == []
    repo.ok("start", "One")
    repo.commit()
    assert (repo.root.parent / "hook-ran").exists()
    repo.edit("iteration_state.yaml", "name: planning", "name: complete")
    assert not try_git(repo, "commit", "-am", "False claim")
    repo.ok("setup", "precommit", "--undo")
    assert repo.read(hook) == HOOKS[kind]
    assert try_git(repo, "commit", "-am", "False claim")


@pytest.mark.slow
def test_what_git_sets_for_a_hook_reaches_neither_didp_nor_a_check(tmp_path, monkeypatch):
    top, a, _ = monorepo(tmp_path)
    a.write("check.sh", 'test -z "$GIT_DIR$GIT_INDEX_FILE"\n')
    work_on(a, "One")
    monkeypatch.setenv("GIT_DIR", str(top.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert a.ok("validate", "--fresh")["route"] == "continue"
    a.ok("start", "--workflow", "quick", "Two")
    a.write("app.py", "changed\n")
    a.ok("advance")
    assert a.ok("advance")["route"] == "continue"


def test_the_driver_is_set_up_once_and_undone_wholly(repo):
    repo.write(".gitattributes", "*.png binary\n")
    before = repo.contents(), repo.read(".git/config")
    repo.ok("setup", "git")
    again = repo.ok("setup", "git")
    assert again["changes"] == again["effects"] == []
    repo.ok("setup", "git", "--undo")
    assert (repo.contents(), repo.read(".git/config")) == before
