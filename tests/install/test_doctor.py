"""`doctor` names each fault with its fix."""

import os

import pytest

from support.hooks import hook
from support.repo import Repo

HOOKS = ".claude/skills/didp/hooks/hooks.json"


@pytest.fixture
def project(installed):
    """With its helpers in place, but driven in this process, so that they can be broken."""
    repo = Repo(installed.root)
    hook(repo, "session-start")
    return repo


def faults(repo):
    ran = repo.run("doctor", "--json")
    found = {row["name"]: row for row in ran.json["checks"] if row["verdict"] != "ok"}
    assert all(row["fix"] for row in found.values())
    assert ran.status == any(row["verdict"] == "error" for row in found.values())
    return {name: row["verdict"] for name, row in found.items()}


def test_a_new_install_only_lacks_a_run_of_its_hooks(installed):
    repo = Repo(installed.root)
    assert faults(repo) == {"hooks": "warning"}
    hook(repo, "session-start")
    assert faults(repo) == {}
    assert repo.run("doctor").out.endswith("Next: .didp/didp resume\n")


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (".didp/didp", "#!/bin/sh\r\n", {"launcher": "error"}),
        (".didp/lib/didp.bundle", "(", {"launcher": "error"}),
        (
            ".didp/lib/didp/__init__.py",
            '__version__ = "0.0.1"\n',
            {"versions": "warning", "launcher": "error"},
        ),
        (HOOKS, "{", {"hooks": "error"}),
        (".claude/settings.json", '{"disableAllHooks": true}', {"hooks": "warning"}),
        ("iteration_state.yaml", "phase: [", {"state": "error"}),
        (".didp/config.yaml", "cheks: {}", {"state": "error"}),
    ],
)
def test_a_damaged_file_is_found(project, path, text, expected):
    project.write(path, text)
    assert faults(project) == expected


def test_the_fix_for_a_lost_exec_bit_is_chmod(project):
    (project.root / ".didp/didp").chmod(0o644)
    assert "chmod +x .didp/didp" in project.run("doctor").out


def test_a_path_that_the_slash_commands_cannot_run_from_is_named(project):
    assert faults(Repo(project.root.rename(project.root.with_name("$5")))) == {"hooks": "warning"}


def test_an_old_node_is_an_error_only_for_a_game(project, tmp_path, monkeypatch):
    (tmp_path / "node").write_text("#!/bin/sh\necho v18.20.0\n")
    (tmp_path / "node").chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        assert faults(project) == {"node": "warning"}
    project.ok("start", "--workflow", "game")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert faults(project)["node"] == "error"


def test_missing_programs_are_warnings(project, tmp_path, monkeypatch):
    assert faults(project) == {}  # and the launcher remembers its Python
    monkeypatch.setenv("PATH", str(tmp_path))
    assert faults(project) == {"git": "warning", "node": "warning"}
