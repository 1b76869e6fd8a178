"""`prepare` in an iteration: it runs when files have changed, and a failure is no evidence."""

import pytest

from support import positions
from support.proving import CHECK_DOUBLE, RIGHT, into_testing, locked, project, strengths
from support.repo import Repo, codes

pytestmark = pytest.mark.slow
# It counts its runs in the folder that it builds, and fails while the "registry" is down.
BUILD = "test ! -e dist/down && cp calc.py dist/built.py && echo >>dist/runs"


@pytest.fixture
def repo(tmp_path):
    """In the testing phase, with a check that imports only what `prepare` has built."""

    def build(folder):
        repo = project(folder)
        repo.write(".gitignore", "__pycache__/\ndist/\n")
        repo.write("dist/runs", "")
        more = f"prepare: {BUILD}\nmutants: {{most: 0}}\n"
        repo.write(".didp/config.yaml", repo.read(".didp/config.yaml") + more)
        repo.commit()
        check = CHECK_DOUBLE.replace("import calc", "from dist import built as calc")
        into_testing(locked(repo), {"calc.py": RIGHT, "check_double.py": check})

    positions.copy(positions.reached("prepared", build), tmp_path / "project")
    return Repo(tmp_path / "project")


def builds(repo):
    return len(repo.read("dist/runs"))


def test_it_runs_once_for_each_content(repo):
    assert strengths(repo.ok("resume")) == ["shown"]
    before = builds(repo)
    for command in ("resume", "status", "validate", "advance"):
        repo.ok(command)
    assert builds(repo) == before
    repo.edit("calc.py", "n * 2", "2 * n")
    repo.ok("status")
    assert builds(repo) == before
    repo.ok("resume")
    assert builds(repo) == before + 1 and "2 * n" in repo.read("dist/built.py")


def test_the_lock_covers_it(repo):
    repo.edit(".didp/config.yaml", "test ! -e dist/down", "true")
    assert "lock_broken" in codes(repo.refused("validate"))


def test_its_failure_withdraws_nothing_and_spends_no_attempt(repo):
    repo.ok("advance")
    state, events = repo.state, repo.events()
    repo.write("dist/down", "")
    for number in range(4):
        repo.write("calc.py", f"{RIGHT}# {number}\n")
        said = repo.run("resume").text
        assert "No check has run, and nothing is withdrawn" in said
    assert codes(repo.refused("advance")) == ["prepare_failed"]
    assert (repo.state, repo.events()) == (state, events)
    repo.delete("dist/down")
    assert strengths(repo.ok("resume")) == ["shown"]
