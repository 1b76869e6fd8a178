"""The installed package carries the template, and works far from the checkout."""

import subprocess
import sys

import pytest

from support.iteration import add_application, reach
from support.repo import Ran, Repo, codes
from support.template import rendered_template, template_repository


class ThroughConsoleScript(Repo):
    def __init__(self, root, script):
        super().__init__(root)
        self.script = script

    def run(self, *arguments):
        command = [self.script, *arguments]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        return Ran(done.returncode, done.stdout, done.stderr)


def wheel_from_sdist(folder):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder]
    subprocess.run([*build, template_repository()], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"git+file://{template_repository()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel_from_sdist, git_url])
def test_init_and_an_iteration_outside_the_checkout(tmp_path, source):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python"]
    subprocess.run([*pip, "install", "-q", "--no-deps", source(tmp_path / "dist")], check=True)
    subprocess.run(
        ["uv", "pip", "install", "-q", "--python", venv, *declared(venv)],
        check=True,
    )

    repo = ThroughConsoleScript(tmp_path / "project", venv / "bin/didp")
    repo.root.mkdir()
    repo.ok("init", ".")
    installed, copied = repo.contents(), Repo(rendered_template()).contents()
    assert {path for path in installed | copied if installed.get(path) != copied.get(path)} == {
        ".copier-answers.didp.yml"
    }

    repo.git("init", "-q", "-b", "main")
    add_application(repo)
    assert reach(repo, "complete").position() == ("continue", None, None)
    assert Repo(repo.root, launcher=True).position() == ("continue", None, None)


def declared(venv):
    """The dependencies that the installed package names; uv fetches them faster than pip."""
    script = "from importlib.metadata import requires; print(*requires('didp'))"
    return subprocess.check_output([venv / "bin/python", "-c", script], text=True).split()


@pytest.mark.slow
def test_init_writes_nothing_if_a_file_conflicts(tmp_path):
    repo = Repo(tmp_path)
    repo.write("docs/phase_model.md", "Our own model\n")
    repo.write("prompts", "a file where a folder is needed\n")
    before = repo.contents()
    problems = repo.refused("init", ".")
    assert codes(problems) == ["file_conflict"] * 2
    assert problems[0]["file"] == "docs/phase_model.md"
    assert repo.contents() == before


@pytest.mark.slow
def test_init_keeps_a_state_file_that_is_there(tmp_path):
    repo = Repo(tmp_path)
    repo.write("iteration_state.yaml", "# ours\n")
    assert "iteration_state.yaml" not in repo.ok("init", ".")["written"]
    assert repo.read("iteration_state.yaml") == "# ours\n"
