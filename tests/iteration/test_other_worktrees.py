"""A worktree that a client makes inside the project is no part of the project."""

import pytest

from didp.proving.workspace.workspace import Workspace
from didp.system.cache import Cache
from didp.system.git import Git
from didp.system.tree import Tree
from support.repo import Repo, codes


@pytest.mark.parametrize("place", [".claude/worktrees/a", "trees/a"])
def test_it_is_no_change_and_is_not_copied(repo, tmp_path, place):
    repo.ok("start", "--workflow", "quick", "Fix the typo")
    repo.git("worktree", "add", "-q", place)
    repo.write(f"{place}/app.py", "fixed = True\n")
    for _ in ("new", "staged"):
        assert codes(repo.refused("advance")) == ["file_unchanged"]
        assert place not in Git(repo.root).uncommitted()
        assert place not in repo.run("resume").out
        repo.git("add", "-A")
    (tmp_path / "copy").mkdir()
    workspace = Workspace(repo.root, str(tmp_path / "copy"))
    workspace.show({})
    assert (workspace.root / "app.py").exists() and not (workspace.root / place).exists()


def test_a_worktree_knows_the_one_inside_it(repo):
    repo.git("worktree", "add", "-q", "../outer")
    Repo(repo.root.parent / "outer").git("worktree", "add", "-q", ".claude/worktrees/inner")
    assert Git(repo.root.parent / "outer").uncommitted() == []


def test_a_worktree_of_another_repository_is_content(repo, tmp_path):
    repo.clone(tmp_path / "library").git("worktree", "add", "-q", str(repo.root / "vendor"))
    assert "vendor" in Tree(repo.root, Cache(repo.root), []).files
