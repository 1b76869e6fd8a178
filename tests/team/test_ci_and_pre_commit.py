import os
import subprocess

import pytest
import yaml

from support.iteration import reach
from support.repo import Repo
from support.template import template_repository
from support.tools import actionlint, pre_commit

pytestmark = pytest.mark.slow
WORKFLOW = ".github/workflows/didp.yml"


def run(repo, *command, **environment):
    options = {"cwd": repo.root, "env": {**os.environ, **environment}, "text": True}
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)


def test_the_workflow_passes_actionlint_and_its_step_is_the_gate(installed):
    repo = Repo(installed.root)
    repo.ok("setup", "ci")
    linted = run(repo, actionlint())
    assert linted.returncode == 0, linted.stdout
    assert repo.ok("setup", "ci")["changes"] == []

    step = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["validate"]["steps"][-1]["run"]
    reach(repo, "planning")
    assert run(repo, "bash", "-ec", step, READY="false").returncode == 0
    assert "still in planning" in run(repo, "bash", "-ec", step, READY="true").stdout

    repo.edit(WORKFLOW, "pull_request.draft", "pull_request.draft ===")
    assert run(repo, actionlint()).returncode == 1


def test_a_project_in_a_subfolder_gets_its_workflow_at_the_top(tmp_path):
    top, app = Repo(tmp_path), Repo.install(tmp_path / "apps/é: #1", git=False)
    top.git("init", "-q", "-b", "release/1+x")
    app.ok("setup", "ci")
    (place,) = (tmp_path / ".github/workflows").iterdir()
    linted = run(top, actionlint())
    assert linted.returncode == 0, linted.stdout
    job = yaml.safe_load(place.read_text())["jobs"]["validate"]
    assert job["defaults"]["run"]["working-directory"] == "apps/é: #1"
    app.ok("setup", "ci", "--undo")
    assert not place.exists()


def test_pre_commit_stops_a_commit_with_a_false_claim(installed, tmp_path):
    repo, source = Repo(installed.root), template_repository()
    rev = Repo(source).git("rev-parse", "HEAD").strip()
    hooks = {"repos": [{"repo": str(source), "rev": rev, "hooks": [{"id": "didp-validate"}]}]}
    repo.write(".pre-commit-config.yaml", yaml.safe_dump(hooks))
    home = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    assert run(repo, pre_commit(), "install", **home).returncode == 0
    reach(repo, "planning")
    repo.git("add", "-A")
    honest = run(repo, "git", "commit", "-m", "Plan", **home)
    assert honest.returncode == 0 and "Passed" in honest.stdout, honest.stdout

    repo.edit("iteration_state.yaml", "name: planning", "name: complete")
    boastful = run(repo, "git", "commit", "-am", "Done", **home)
    assert boastful.returncode == 1 and "Not every claim holds" in boastful.stdout
