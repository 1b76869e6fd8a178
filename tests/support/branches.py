"""Iterations on branches, and git commands that may stop at a conflict."""

import subprocess

from support.iteration import LIMITED_APP, PLAN, SPEC


def try_git(repo, *arguments):
    command = ["git", "-c", "core.editor=true", *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True).returncode == 0


def work_on(repo, goal, until="merge", file=None, more_spec=""):
    """Carry on an iteration with one task, which creates a file of its own, and commit."""
    file = file or f"{goal.lower()}.py"
    plan = PLAN.split("- T1")[0] + f"- T1 Write it\n  - covers: A1\n  - creates: {file}\n"
    spec = SPEC.replace("import app", f"import {file.removesuffix('.py')} as app")
    found = repo.ok("status")
    if found["route"] in ("start", "continue"):
        found = repo.ok("start", goal)
    folder = f"specs/{found['id']}"  # not from the state file, which may not name the round
    while (phase := found["phase"]) != until:
        if phase == "planning":
            repo.write(f"{folder}/spec.md", spec + more_spec)
            repo.write(f"{folder}/implementation_plan.md", plan)
        elif phase == "spec_lock":
            repo.ok("approve")
        elif phase == "implementation":
            repo.write(file, LIMITED_APP)
            repo.ok("task", "done", "T1")
        found = repo.ok("advance")
    repo.commit(f"{goal}: {until}")
    return found["id"]


def quick_fix(repo, goal, file):
    repo.ok("start", "--workflow", "quick", goal)
    repo.write(file, "fixed\n")
    repo.ok("advance")
    found = repo.ok("advance")
    repo.commit(goal)
    return found


def use_pull_requests(repo):
    repo.write(".didp/config.yaml", repo.read(".didp/config.yaml") + "pull_requests: true\n")


def integrate(repo, verb, *arguments):
    """Merge or rebase with no help but `didp recover`. Returns how often that was needed."""
    stops, done = 0, try_git(repo, verb, *arguments)
    while not done:
        stops += 1
        answer = repo.ok("recover")
        assert answer["recovered"] and not answer["unresolved"], answer
        if "--squash" in arguments:
            break
        done = try_git(repo, verb, "--continue")
    return stops


def assert_recorded(repo, *ids):
    for id in ids:
        assert repo.read("docs/roadmap.md").count(f"[{id}]") == 1
        assert id in repo.read(f"specs/{id}/archive.md")
        events = repo.ok("log", id)["events"]
        assert {event["round"] for event in events} == {id}
        assert [event["event"] for event in events].count("start") == 1
    assert repo.read("docs/roadmap.md").count("# Roadmap") == 1
