"""Call didp's hooks as Claude Code does."""

import json
import os
import subprocess


def event(repo, cwd=".", **fields):
    return json.dumps({"session_id": "one", "cwd": str(repo.root / cwd), **fields})


def write_event(repo, path, **fields):
    return event(repo, tool_name="Write", tool_input={"file_path": str(repo.root / path)}, **fields)


def verdict(out):
    """The decision and its reason: `silent`, `told` (the person, of a fault), `ask` or `deny`."""
    if not out:
        return "silent", ""
    answer = json.loads(out)
    if "systemMessage" in answer:
        return "told", answer["systemMessage"]
    output = answer["hookSpecificOutput"]
    assert output["hookEventName"] == "PreToolUse"
    return output["permissionDecision"], output["permissionDecisionReason"]


def hook(repo, name, stdin=None):
    ran = repo.run("hook", name, stdin=event(repo) if stdin is None else stdin)
    assert (ran.status, ran.err) == (0, "")
    return ran.out


def guard(repo, path, **fields):
    return verdict(hook(repo, "guard", write_event(repo, path, **fields)))


def decisions(repo, *paths):
    return [guard(repo, path)[0] for path in paths]


def as_registered(repo, name, stdin, **environment):
    """Run the very command that the plugin registers for an event."""
    registered = json.loads(repo.read(".claude/skills/didp/hooks/hooks.json"))["hooks"]
    done = subprocess.run(
        registered[name][0]["hooks"][0]["command"],
        shell=True,
        cwd=json.loads(stdin)["cwd"],
        env={**os.environ, "CLAUDE_PROJECT_DIR": str(repo.root), **environment},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
