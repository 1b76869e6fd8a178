"""A `keeps:` check shows nothing about a new pin that nobody has installed."""

import json
import subprocess
import tarfile
import zipfile

import pytest

from didp.proving.change import change_since
from didp.proving.checkout import Checkout
from didp.proving.checks import Checks
from didp.proving.prover import Prover
from didp.proving.terms import Command, Settings
from didp.system.cache import Cache
from didp.system.git import Git
from didp.system.tree import Tree
from support.proving import UNITTEST, into_testing, locked, project, strengths
from support.repo import Repo, messages

pytestmark = pytest.mark.slow
LOCAL = "--quiet --offline --no-index --find-links wheels"
PYTHON_CHECK = ".venv/bin/python -c 'import greeter'"
NODE_CHECK = "node -e 'require(\"greeter\")'"
NPM = "--offline --no-audit --no-fund"
PYPROJECT = """\
[project]
name = "app"
version = "1"
requires-python = ">=3.10"
dependencies = [
    "greeter[loud]==1.0",  # it's pinned [for now]
]
"""


def shell(repo, line):
    done = subprocess.run(line, shell=True, cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def judged(repo, check, prepare=None):
    """What `keeps: check` shows about the uncommitted change."""
    git, cache = Git(repo.root), Cache(repo.root)
    checkout = Checkout(repo.root, git, cache, Tree(repo.root, cache, [], git))
    change = change_since(checkout, {"commit": git.head, "files": {}})
    with Checks("all") as checks:
        prover = Prover(checks, change, Settings((check,), prepare=prepare))
        return prover.strength(Command("A1", check), keeps=True)


def is_not_installed(judgement):
    return judgement.strength == "passes" and "installs the changed" in judgement.seen


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "project")
    repo.write(".gitignore", ".venv/\nnode_modules/\n.didp/\n")
    repo.git("init", "-q")
    return repo


@pytest.fixture
def python(repo):
    """Has greeter 1.0 installed, and wheels of 1.0 and 2.0."""
    (repo.root / "wheels").mkdir()
    for version in ("1.0", "2.0"):
        about = f"greeter-{version}.dist-info"
        with zipfile.ZipFile(
            repo.root / f"wheels/greeter-{version}-py3-none-any.whl", "w"
        ) as wheel:
            wheel.writestr("greeter/__init__.py", "")
            metadata = f"Metadata-Version: 2.1\nName: greeter\nVersion: {version}\n"
            wheel.writestr(f"{about}/METADATA", f"{metadata}Provides-Extra: loud\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", f"greeter/__init__.py,,\n{about}/METADATA,,\n")
    repo.write("requirements.txt", "greeter==1.0\n")
    repo.write("pyproject.toml", PYPROJECT)
    shell(repo, f"uv venv -q && uv pip install -p .venv {LOCAL} -r requirements.txt")
    repo.commit()
    return repo


@pytest.fixture
def node(repo, tmp_path):
    """Has greeter 1.0.0 installed, and archives of 1.0.0 and 2.0.0."""
    for version in ("1.0.0", "2.0.0"):
        package = Repo(tmp_path / version)
        package.write("package.json", json.dumps({"name": "greeter", "version": version}))
        package.write("index.js", "")
        with tarfile.open(repo.root / f"greeter-{version}.tgz", "w:gz") as archive:
            archive.add(package.root, "package")
    manifest = {"version": "0.1.0", "dependencies": {"greeter": "file:greeter-1.0.0.tgz"}}
    repo.write("package.json", json.dumps(manifest))
    shell(repo, f"npm install {NPM}")
    repo.commit()
    return repo


def test_a_new_pin_alone_does_not_end_testing(tmp_path):
    repo = project(tmp_path / "project")
    repo.write("requirements.txt", "Jinja2==3.1.2\n")
    repo.commit()
    locked(repo, f"keeps: `{UNITTEST}`", "changes: requirements.txt")
    into_testing(repo, {"requirements.txt": "Jinja2==2.11.3\n"})
    (problem,) = repo.refused("advance")
    assert "installs the changed dependencies in requirements.txt" in messages([problem])
    assert "`prepare:`" in problem["fix"]
    assert strengths(repo.ok("status")) == ["passes"]


def test_prepare_has_to_install_the_file_that_changed(python):
    python.edit("requirements.txt", "==1.0", "==2.0")
    install = f"uv pip install -p .venv {LOCAL} -r"
    assert is_not_installed(judged(python, PYTHON_CHECK, f"{install} pyproject.toml"))
    assert judged(python, PYTHON_CHECK, f"{install} requirements.txt").strength == "kept"


def test_the_check_may_install_it_itself(python):
    python.edit("pyproject.toml", "==1.0", "==2.0")
    line = f"uv run {LOCAL} python -c 'import greeter'"
    assert judged(python, line).strength == "kept"


def test_a_tool_that_only_reads_the_manifest_installs_nothing(python):
    python.edit("pyproject.toml", "==1.0", "==2.0")
    assert is_not_installed(judged(python, "ruff check --no-cache ."))


def test_other_edits_to_those_files_are_kept(python):
    python.edit("pyproject.toml", 'version = "1"', 'version = "2"')
    python.edit("requirements.txt", "1.0", "1.0  # 2.0 is slow")
    assert judged(python, PYTHON_CHECK).strength == "kept"


def test_beside_code_that_the_check_runs_it_is_a_caveat(python):
    python.write("app.py", "def main():\n    return 1 + 1\n")
    python.commit()
    python.edit("app.py", "1 + 1", "2")
    python.edit("requirements.txt", "1.0", "2.0")
    judgement = judged(python, "python3 -S -c 'import app; assert app.main() == 2'")
    assert judgement.strength == "kept" and "requirements.txt" in judgement.caveat


def test_a_lock_file_and_package_json(node):
    node.edit("package-lock.json", '"version": "1.0.0",', '"version": "1.0.0", "license": "MIT",')
    assert is_not_installed(judged(node, NODE_CHECK))
    assert judged(node, NODE_CHECK, f"npm install {NPM}").strength == "kept"
    node.commit()
    node.edit("package.json", "greeter-1", "greeter-2")
    assert is_not_installed(judged(node, NODE_CHECK))
    assert judged(node, NODE_CHECK, f"npm install {NPM}").strength == "kept"
