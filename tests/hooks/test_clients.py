"""What the hooks answer each client. scripts/test-clients runs the other clients themselves."""

import json
import re
import subprocess

import pytest

from support.hooks import decisions, event, hook, verdict
from support.iteration import reach


def answer(repo, client, tool, given):
    ran = repo.run("hook", "guard", client, stdin=event(repo, tool_name=tool, tool_input=given))
    assert (ran.status, ran.err) == (0, "")
    found = json.loads(ran.out or "{}")
    found = found.get("hookSpecificOutput", found)
    return found.get("permissionDecision") or found.get("decision")


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


@pytest.mark.parametrize(
    ("client", "tool", "given", "expected"),
    [
        ("claude", "PowerShell", {"command": r"& .\.didp\didp approve"}, "ask"),
        ("claude", "Monitor", {"command": ".didp/didp approve"}, "ask"),
        ("claude", "Bash", {"command": "claude -p /didp-approve"}, "ask"),
        ("claude", "Bash", {"command": "cat .claude/skills/didp-approve/SKILL.md"}, None),
        ("claude", "Bash", {"command": "echo 'Type /didp-approve now'"}, None),
        ("codex", "Bash", {"command": ".didp/didp approve"}, "deny"),
        ("codex", "apply_patch", {"command": patch("*** Add File: docs/a.md", "+a")}, None),
        (
            "codex",
            "apply_patch",
            {"command": patch("*** Update File: docs/a.md", "*** Move to: my app.py")},
            "deny",
        ),
        ("gemini", "run_shell_command", {"command": ".didp/didp approve"}, "deny"),
        ("gemini", "replace", {"file_path": ".didp/config.yaml"}, "deny"),
        ("gemini", "write_file", {"file_path": "docs/a.md"}, None),
        ("copilot", "Write", {"path": ".didp/config.yaml"}, "ask"),
        ("copilot", "Read", {"path": "app.py"}, None),
        ("copilot", "Edit", patch("*** Delete File: app.py", "*** Add File: .didp/x"), "deny"),
    ],
)
def test_each_clients_calls_are_understood(repo, client, tool, given, expected):
    assert answer(reach(repo, "planning"), client, tool, given) == expected


@pytest.mark.parametrize("tool", ["Bash", "PowerShell", "Monitor"])
def test_the_plugin_shows_the_guard_each_tool_that_runs_commands(repo, tool):
    rows = json.loads(repo.read(".claude/skills/didp/hooks/hooks.json"))["hooks"]["PreToolUse"]
    (row,) = (row for row in rows if re.fullmatch(row["matcher"], tool))
    assert row["hooks"][0].get("if", tool).startswith(tool)


def test_the_agents_own_plans_and_memory_may_be_written_in_planning(repo):
    paths = (".claude/plans/a.md", ".claude/agent-memory/b/MEMORY.md", ".claude/settings.json")
    assert decisions(reach(repo, "planning"), *paths) == ["silent", "silent", "deny"]


@pytest.mark.slow
def test_the_config_can_say_what_a_test_is(repo):
    repo.write(".didp/config.yaml", repo.read(".didp/config.yaml") + "tests: [checks]\n")
    repo.write("checks/old.py", "")
    reach(repo, "testing")
    assert decisions(repo, "checks/old.py", "checks/new.py", "new.py") == ["ask", "silent", "ask"]


def typed(repo, words=""):
    fields = {"hook_event_name": "UserPromptExpansion", "command_name": "didp-approve"}
    return verdict(hook(repo, "approve", event(repo, command_args=words, **fields)))[1]


def test_a_typed_approval_finds_the_workflow_that_waits(repo):
    reach(repo, "spec_lock").ok("start", "--workflow", "game", "Tide Pools")
    assert hook(repo, "approve") == ""
    assert typed(repo).startswith("Approved the spec")
    assert "Not done" in typed(repo)


def test_a_waiver_can_be_typed(repo):
    reach(repo, "testing")
    assert "needs a name and a reason" in typed(repo, "waive test")
    assert typed(repo, "waive test it's flaky").startswith("test is waived")
    assert repo.events()[-1]["reason"] == "it's flaky"


@pytest.mark.slow
def test_the_copy_for_claude_code_works_in_a_client_that_runs_no_loading_line(installed):
    reach(installed, "planning")
    (command,) = re.findall(
        r"run `(.didp/didp .*?)`", installed.read(".claude/skills/didp/SKILL.md")
    )
    assert b"**Phase:** planning" in subprocess.check_output(
        command, shell=True, cwd=installed.root
    )
