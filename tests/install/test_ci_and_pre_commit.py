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
    assert "`pull_requests: true`" in repo.run("setup", "ci").out
    linted = run(repo, actionlint())
    assert linted.returncode == 0, linted.stdout
    assert repo.ok("setup", "ci")["changes"] == []

    workflow = yaml.safe_load(repo.read(WORKFLOW))
    job = workflow["jobs"]["validate"]
    assert "merge_group" in workflow[True]  # YAML reads `on` so
    assert "edited" in workflow[True]["pull_request"]["types"]  # all that a new base sets off
    assert (job["name"], job["steps"][0]["with"]["fetch-depth"]) == ("validate", 0)
    step = job["steps"][-1]["run"]
    reach(repo, "planning")
    assert run(repo, "bash", "-ec", step, READY="false").returncode == 0
    assert "still in planning" in run(repo, "bash", "-ec", step, READY="true").stdout

    repo.git("branch", "release")
    repo.git("switch", "-q", "--detach")
    repo.git("branch", "-D", "main")
    repo.write(".didp/config.yaml", "checks: {}\n")
    queued = run(repo, "bash", "-ec", step, READY="false", QUEUED_FOR="refs/heads/release")
    assert ".didp/config.yaml" in queued.stdout  # held against the queue's branch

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
    assert job["name"] == "validate apps/é: #1"
    app.ok("setup", "ci", "--undo")
    assert not place.exists()


def test_pre_commit_stops_a_commit_with_a_false_claim(installed, tmp_path):
    repo, source = Repo(installed.root), template_repository()
    rev = Repo(source).git("rev-parse", "HEAD").strip()
    hooks = {"repos": [{"repo": str(source), "rev": rev, "hooks": [{"id": "didp-validate"}]}]}
    repo.write(".pre-commit-config.yaml", yaml.safe_dump(hooks))
    home = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    kinds = ("-t", "pre-commit", "-t", "commit-msg", "-t", "post-commit")
    assert run(repo, pre_commit(), "install", *kinds, **home).returncode == 0
    reach(repo, "planning")
    repo.git("add", "-A")
    honest = run(repo, "git", "commit", "-m", "Plan", **home)
    assert honest.returncode == 0 and honest.stdout.count("Passed") == 1, honest.stdout

    repo.edit("iteration_state.yaml", "name: planning", "name: complete")
    boastful = run(repo, "git", "commit", "-am", "Done", **home)
    assert boastful.returncode == 1 and "Not every claim holds" in boastful.stdout


def test_doctor_notices_when_the_pre_commit_tool_has_taken_our_lines(repo, tmp_path):
    def install():
        done = run(repo, pre_commit(), "install", PRE_COMMIT_HOME=str(tmp_path / "pre-commit"))
        assert done.returncode == 0, done.stdout
        return "lines are gone" in repo.run("doctor").out

    repo.ok("setup", "precommit")
    assert not install()  # it keeps our hook under another name, and runs it
    repo.ok("setup", "precommit", "--undo")
    assert not (repo.root / ".git/hooks/pre-commit.legacy").exists()
    repo.ok("setup", "precommit")
    assert install()
    repo.ok("setup", "precommit", "--undo")
    assert not install()
