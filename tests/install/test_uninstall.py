import os

import pytest

from didp.install.integrations.targets import targets
from support.faults import kill_after_change_of
from support.iteration import reach
from support.repo import Repo, codes

HOOKS = ".claude/skills/didp/hooks/hooks.json"


@pytest.mark.slow
def test_no_hook_is_left_and_the_work_stays(installed):
    repo = Repo(installed.root)
    repo.write("AGENTS.md", "Ours.\n")
    reach(repo, "implementation")
    for path in ("docs/workflow_contract.md", HOOKS):
        repo.write(path, repo.read(path) + "\n")
    before, git_config = repo.contents(), repo.read(".git/config")
    git_hooks = os.listdir(repo.root / ".git/hooks")
    work = ("specs/", "ingests/", "iteration_state.yaml", "docs/roadmap.md", ".didp/config.yaml")
    ours = ("app.py", "check.sh", "AGENTS.md", "docs/workflow_contract.md")
    wanted = {path: data for path, data in before.items() if path.startswith((*work, *ours))}
    del wanted["specs/.gitattributes"], wanted["ingests/.gitattributes"]
    for target in targets():
        repo.ok("setup", target)

    done = installed.ok("uninstall")

    (kept,) = os.listdir(repo.root / ".didp/kept")
    assert repo.contents() == {**wanted, f".didp/kept/{kept}": before[HOOKS]}
    assert done["kept"] == ["docs/workflow_contract.md"]
    assert repo.read(".git/config") == git_config
    assert os.listdir(repo.root / ".git/hooks") == git_hooks
    assert sorted(os.listdir(repo.root / ".didp")) == ["config.yaml", "kept"]
    assert not (repo.root / ".claude").exists()


@pytest.mark.slow
@pytest.mark.parametrize("gone", [HOOKS, "docs/phase_model.md"])
def test_one_that_was_killed_can_be_repeated(installed, gone):
    kill_after_change_of(Repo(installed.root), ("uninstall",), gone)
    installed.ok("uninstall")
    own = {"app.py", "check.sh", "iteration_state.yaml", ".didp/config.yaml"}
    assert set(installed.contents()) == own


def test_a_dry_run_removes_nothing(repo):
    repo.ok("setup", "ci")
    before = repo.contents()
    done = repo.ok("uninstall", "--dry-run")
    assert ".didp/didp" in done["removed"] and done["undone"] == [".github/workflows/didp.yml"]
    assert repo.contents() == before


def test_it_does_not_guess_which_files_are_its_own(repo):
    repo.delete(".didp/installed.sha256")
    before = repo.contents()
    assert codes(repo.refused("uninstall")) == ["file_missing"]
    assert repo.contents() == before


def test_the_list_cannot_lead_out_of_the_project(repo):
    repo.write(".didp/installed.sha256", f"{'0' * 64}  ../outside\n")
    assert codes(repo.refused("uninstall")) == ["path_outside"]
