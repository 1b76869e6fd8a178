"""Iterations on branches, and git commands that may stop at a conflict."""

import subprocess

from support.iteration import PLAN, SPEC, make_ready


def try_git(repo, *arguments):
    command = ["git", "-c", "core.editor=true", *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True).returncode == 0


def work_on(repo, goal, until="merge", file=None):
    """Carry on an iteration with one task, which creates a file of its own, and commit."""
    file = file or f"{goal.lower()}.py"
    plan = PLAN.split("- T1")[0] + f"- T1 Write it\n  - covers: A1\n  - creates: {file}\n"
    spec = SPEC.replace("grep -q limit app.py", f"test -s {file}")
    if repo.ok("status")["route"] in ("start", "continue"):
        repo.ok("start", goal)
    while (phase := repo.state["phase"]["name"]) != until:
        if phase == "implementation":
            repo.write(file, "pass\n")
            repo.ok("task", "done", "T1")
        else:
            make_ready(repo, phase, spec, plan)
        repo.ok("advance")
    repo.commit(f"{goal}: {until}")
    return repo.state["iteration"]["id"]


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
