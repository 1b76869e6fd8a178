"""The launcher needs only a Python."""

import os
import shutil
import subprocess
import sys

import pytest


def launch(repo, environment):
    command = [repo.root / ".didp/didp", "status"]
    return subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, text=True)


def path_with(folder, **programs):
    folder.mkdir()
    for name, target in {"mkdir": shutil.which("mkdir"), **programs}.items():
        (folder / name).symlink_to(target)
    return str(folder)


@pytest.mark.slow
def test_without_uv_it_installs_with_pip_once_and_then_needs_no_network(installed, tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    path = path_with(tmp_path / "bin", python3=python)
    environment = {**os.environ, "PATH": path, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    offline = {
        **environment,
        "PIP_NO_INDEX": "1",
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_FIND_LINKS": "",
    }

    failed = launch(installed, offline)
    assert failed.returncode == 1
    assert "Fix: " in failed.stderr
    assert "Traceback" not in failed.stderr

    first = launch(installed, environment)
    assert first.returncode == 0, first.stderr
    assert "installing" in first.stderr
    later = launch(installed, offline)
    assert (later.returncode, later.stderr, later.stdout) == (0, "", first.stdout)


def test_without_python_it_says_so(installed, tmp_path):
    done = launch(installed, {"PATH": path_with(tmp_path / "bin")})
    assert done.returncode == 1
    assert "Python 3.10" in done.stderr


def test_python_can_run_it_directly(installed):
    command = [sys.executable, ".didp/didp", "status"]
    assert "Nothing is under way" in subprocess.check_output(command, cwd=installed.root, text=True)


def test_a_projects_own_modules_do_not_shadow_its_imports(installed, monkeypatch):
    installed.write("yaml.py", "raise SystemExit('the wrong yaml')\n")
    monkeypatch.setenv("PYTHONPATH", str(installed.root))
    assert installed.ok("start", "Rate limiting")["at"] == "planning"
