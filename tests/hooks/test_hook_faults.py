"""Whatever is broken, the agent is not locked out, and the person is told once."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.hooks import as_registered, decisions, event, guard, hook, verdict, write_event
from support.iteration import reach
from support.repo import Repo
from support.template import replace_in_bundle


def guard_as_registered(repo, path, **environment):
    return verdict(as_registered(repo, "PreToolUse", write_event(repo, path), **environment))


def test_a_broken_state_can_be_mended_by_the_agent(repo):
    reach(repo, "planning")
    whole = repo.read("iteration_state.yaml")
    repo.write("iteration_state.yaml", "phase: [")
    assert decisions(repo, "app.py", "app.py", "iteration_state.yaml") == ["told", *["silent"] * 2]
    started = json.loads(hook(repo, "session-start", event(repo, session_id="two")))
    assert "iteration_state.yaml" in started["systemMessage"]
    assert "Next: .didp/didp recover" in started["hookSpecificOutput"]["additionalContext"]
    assert guard(repo, "app.py", session_id="two")[0] == "silent"
    repo.write("iteration_state.yaml", whole)
    assert decisions(repo, "app.py") == ["deny"]


@pytest.mark.slow
def test_a_crash_lets_the_edit_through(installed):
    reach(Repo(installed.root), "planning")
    replace_in_bundle(installed.root, "scripts/didp/hooks/policy.py", "1 / 0\n")
    decision, message = guard_as_registered(installed, "app.py")
    assert decision == "told"
    assert "division by zero" in message
    assert "`.didp/didp doctor`" in message
    assert guard_as_registered(installed, "app.py")[0] == "silent"


@pytest.mark.slow
def test_missing_packages_are_not_installed_by_a_hook(installed, tmp_path):
    empty = {"XDG_CACHE_HOME": str(tmp_path / "empty")}
    started = json.loads(as_registered(installed, "SessionStart", event(installed), **empty))
    assert "`.didp/didp resume` installs them" in started["systemMessage"]
    assert "`.didp/didp resume`" in started["hookSpecificOutput"]["additionalContext"]
    assert guard_as_registered(installed, "app.py", **empty)[0] == "silent"
    assert guard_as_registered(installed, ".didp/config.yaml", **empty)[0] == "ask"
    assert not list(tmp_path.glob("empty/didp/packages-*"))


@pytest.mark.slow
def test_hooks_find_the_packages_that_were_installed_under_another_home(installed, tmp_path):
    installed.ok("start", "Rate limiting")
    other = {"XDG_CACHE_HOME": str(tmp_path / "other")}
    assert "**Phase:** planning" in as_registered(
        installed, "SessionStart", event(installed), **other
    )
    assert guard_as_registered(installed, "app.py", **other)[0] == "deny"


@pytest.mark.parametrize("lost", [".didp/lib", ".didp"])
def test_missing_helpers_are_reported_at_the_start_only(installed, lost):
    shutil.rmtree(installed.root / lost)
    started = json.loads(as_registered(installed, "SessionStart", event(installed)))
    assert "git restore .didp" in started["systemMessage"]
    assert guard_as_registered(installed, "app.py")[0] == "silent"


@pytest.mark.parametrize(
    "stdin", ["", "{", "[]", '{"tool_name": "Write", "tool_input": {"file_path": 1}, "cwd": []}']
)
def test_odd_input_is_let_through(tmp_path, stdin):
    assert hook(Repo(tmp_path), "guard", stdin) == ""


def test_wrong_usage_does_not_exit_with_the_status_that_blocks(tmp_path):
    ran = Repo(tmp_path).run("hook", "gaurd")
    assert (ran.status, ran.out) == (1, "")
    assert "guard" in ran.err


def test_a_damaged_cache_is_rebuilt(repo):
    reach(repo, "planning")
    for junk in ("", "[]", '{"rounds": 1}'):
        repo.write(".didp/cache/hooks/policy.json", junk)
        assert decisions(repo, "app.py") == ["deny"]


@pytest.mark.slow
def test_cp1252_a_chinese_title_and_a_failing_python3_stub(installed, tmp_path):
    reach(installed, "planning", goal="限制请求速率")
    installed.delete(".didp/cache/python")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").write_text("#!/bin/sh\necho Python was not found\nexit 49\n")
    (tmp_path / "bin/python3").chmod(0o755)
    odd = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "PYTHONIOENCODING": "cp1252"}
    assert "限制请求速率" in as_registered(installed, "SessionStart", event(installed), **odd)
    assert guard_as_registered(installed, "源.py", **odd)[0] == "deny"
    # The launcher ignores Python's variables, and the installed package does not.
    environment = {**os.environ, **odd, "PYTHONPATH": str(installed.root / ".didp/lib")}
    command = [sys.executable, "-m", "didp", "hook", "session-start"]
    out = subprocess.check_output(command, input=event(installed).encode(), env=environment)
    assert "限制请求速率" in out.decode()


@pytest.mark.slow
def test_the_guard_does_not_load_the_engine_even_just_after_a_verb(installed):
    hook(installed, "session-start")
    reach(installed, "planning")
    command = [sys.executable, "-ISX", "importtime", installed.root / ".didp/didp", "hook", "guard"]

    def traced(call):
        done = subprocess.run(command, input=call, capture_output=True, text=True)
        names = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        return verdict(done.stdout)[0], names

    decision, imported = traced(write_event(installed, "app.py"))
    assert decision == "deny"
    assert "json" in imported
    assert imported.isdisjoint({"didp.engine.session", "dataclasses", "pathlib", "subprocess"})
    decision, imported = traced(event(installed, tool_name="Bash", tool_input={"command": "ls"}))
    assert decision == "silent"
    assert "json" not in imported
