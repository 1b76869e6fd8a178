"""A fingerprint depends on the files alone, whatever git's index says about them."""

import subprocess

import pytest

from didp.system.cache import Cache
from didp.system.tree import Tree, fingerprint_of

BEGINNING = """
git init -qb main "$TOP"; mkdir -p src; echo a > a.py; echo b > 'src/b c.py'; echo r > run.sh
chmod +x run.sh; ln -s a.py link; echo s > state; git add -A; git commit -qm one
"""
CONFLICT = """
git switch -qc side; echo side > a.py; git commit -qam side; git switch -q main
echo main > a.py; git commit -qam main; ! git merge -q side
"""
STORIES = {
    "edits": ["echo 1 >> a.py", "echo 2 >> 'src/b c.py'", "git add a.py", "echo 3 >> a.py"],
    "undone": ["echo 1 >> a.py", "echo a > a.py", "git commit -qa --allow-empty -m two"],
    "new": ["echo n > é.py", "git add -N é.py", "echo m > é.py", "rm é.py", "git add -A"],
    "gone": ["rm a.py", "git rm -q --cached run.sh", "git add -A", "git mv link src/link"],
    "modes": ["chmod -x run.sh", "chmod +x a.py", "cp -p a.py z", "git add -A", "chmod -x z"],
    "kinds": ["rm link; echo l > link", "rm a.py; mkdir a.py; echo x > a.py/x", "git add -A"],
    "unwatched": ["git update-index --assume-unchanged a.py", "echo 1 >> a.py", "rm a.py"],
    "conflict": [CONFLICT, "echo both > a.py", "git add a.py", "git commit -qm merged"],
    "bookkeeping": ["echo 1 >> state", "git add -A", "git config status.showStash 1; git stash"],
}


def shell(folder, line, top="."):
    subprocess.run(["sh", "-ec", f"TOP={top}\n{line}"], cwd=folder, check=True, capture_output=True)


def fingerprint(root):
    return Tree(root, Cache(root), ["state"]).fingerprint([])


@pytest.mark.parametrize("top", [".", ".."], ids=["at the top", "in a subfolder"])
@pytest.mark.parametrize("steps", STORIES.values(), ids=STORIES)
def test_it_equals_that_of_the_same_files_without_git(tmp_path, steps, top):
    (root := tmp_path / "repository/project").mkdir(parents=True)
    shell(root, BEGINNING, top)
    for number, step in enumerate(["true", *steps]):
        shell(root, f"mkdir -p .didp; echo '*' > .didp/.gitignore\n{step}")
        shell(tmp_path, f"cp -a repository/project {number}; rm -rf {number}/.git")
        plain = Tree(tmp_path / str(number), Cache(tmp_path), ["state"]).files
        assert Tree(root, Cache(root), ["state"]).files == plain, step
        assert fingerprint(root) == fingerprint_of(plain), step


def test_modes_that_git_is_told_to_ignore_change_nothing(tmp_path):
    shell(tmp_path, f"{BEGINNING}git config core.fileMode false; echo n > new; echo 1 >> a.py")
    before = fingerprint(tmp_path)
    for step in ("chmod +x new a.py src/*", "git add new a.py src"):
        shell(tmp_path, step)
        assert fingerprint(tmp_path) == before
