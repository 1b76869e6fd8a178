"""The projects, their releases, and the tools that run their tests."""

import os
import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from didp.system.posix import cache_home

HOME = Path(cache_home()) / "didp-benchmarks/replays"
PYTHON = HOME / "venv/bin/python"
PYPI_TOOLS = ["pytest==8.4.2", "pytest-cov==6.2.1", "setuptools==80.9.0", "setuptools-scm==8.3.1"]
PYPI_TOOLS += ["flit-core==3.12.0"]
NPM_TOOLS = ["tape@5.9.0", "reusify@1.1.0"]

Files = dict[str, bytes]


@dataclass(frozen=True)
class Project:
    name: str
    registry: str
    source: tuple[str, ...]  # how the paths of its code begin
    tests: str  # the same for its tests
    command: str
    is_editable: bool = False

    def is_test(self, path):
        return path.startswith(self.tests)

    def is_source(self, path):
        is_code = path.endswith((".py", ".js")) and not self.is_test(path)
        return is_code and path.startswith(self.source)

    def mixed(self, code: Files, tests: Files) -> Files:
        """One release with the tests of another."""
        own = {path: data for path, data in code.items() if not self.is_test(path)}
        return own | {path: data for path, data in tests.items() if self.is_test(path)}


_TAPE = "node_modules/.bin/tape 'test/*.js'"
PROJECTS = {
    project.name: project
    for project in (
        Project("cachetools", "PyPI", ("src/",), "tests/", "python -m pytest -q tests", True),
        Project("h11", "PyPI", ("h11/",), "h11/tests/", "python -m pytest -q h11/tests"),
        Project("parse", "PyPI", ("parse",), "tests/", "python -m pytest -q --no-cov tests"),
        Project("pathspec", "PyPI", ("pathspec/",), "tests/", "python -m pytest -q tests"),
        Project("fastq", "npm", ("queue.js",), "test/", _TAPE),
        Project("minimist", "npm", ("index.js",), "test/", _TAPE),
        Project("shell-quote", "npm", ("index.js", "parse.js", "quote.js"), "test/", _TAPE),
    )
}


def call(*command, folder=HOME):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install_tools():
    """Also puts their Python first on the PATH, as an activated environment would."""
    HOME.mkdir(parents=True, exist_ok=True)
    if not (HOME / "installed").exists():
        call(sys.executable, "-m", "venv", "venv")
        call(PYTHON, "-m", "pip", "install", *PYPI_TOOLS)
        call("npm", "install", "--prefix", "node", *NPM_TOOLS)
        (HOME / "installed").touch()
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def release(project: Project, version: str) -> Files:
    archive = HOME / f"{project.name}-{version}.tgz"
    if not archive.exists():
        with TemporaryDirectory() as folder:
            if project.registry == "npm":
                call("npm", "pack", f"{project.name}@{version}", folder=folder)
            else:
                options = ("--no-deps", "--no-build-isolation", "--no-binary", project.name)
                wanted = f"{project.name}=={version}"
                call(PYTHON, "-m", "pip", "download", *options, wanted, folder=folder)
            shutil.move(next(Path(folder).iterdir()), archive)
    with tarfile.open(archive) as packed:
        files = {
            m.name.partition("/")[2]: packed.extractfile(m).read() for m in packed if m.isfile()
        }
    # Packing adds these, and the benchmark has its own list of what git ignores.
    added = ("PKG-INFO", ".egg-info", ".gitignore")
    return {path: data for path, data in files.items() if not any(a in path for a in added)}


def write(root: Path, files: Files, before: Files):
    """Turn the files `before` into `files`."""
    for path in before.keys() - files.keys():
        (root / path).unlink()
    for path, data in files.items():
        if before.get(path) != data:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)


def add_packages(project: Project, root: Path):
    if project.registry == "npm":
        (root / "node_modules").symlink_to(HOME / "node/node_modules")
