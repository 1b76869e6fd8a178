"""Codex, Gemini CLI and Copilot CLI themselves. Only scripts/test-clients collects this file."""

import subprocess

import pytest

from support import runs
from support.iteration import PLAN, reach
from support.model import HttpError, bash, serving, write
from support.other_clients import Codex, Copilot, Gemini
from support.repo import Repo

BLOCK = "## Picking Up Where We Left Off"
LIMITS = {  # as many as each client takes before it gives up
    "codex": [HttpError(429, {"type": "usage_limit_reached", "message": "Slow down"})],
    "gemini": [HttpError(429, {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Quota"})],
    "copilot": [HttpError(429, {"message": "Slow down"}, {"Retry-After": "1"})] * 6,
}
# Each client by itself, with all that is not a hook allowed, as for somebody who trusts the folder.
BY_HAND = {
    "codex": "codex exec --trust --dangerously-bypass-hook-trust -s workspace-write",
    "gemini": "GEMINI_CLI_TRUST_WORKSPACE=true gemini --approval-mode yolo",
    "copilot": "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true copilot --allow-all-tools",
}


@pytest.fixture(params=[Codex, Gemini, Copilot], ids=lambda kind: kind.name)
def client(request, tmp_path):
    return request.param(tmp_path / "home")


@pytest.fixture
def project(installed, client):
    installed.ok("status")  # installs the packages, which no hook does
    if client.name == "gemini":
        installed.ok("setup", "agents")
        installed.commit()
    return Repo(installed.root)


@pytest.fixture
def run(project, client):
    def run(script, *arguments):
        with serving(client.api, script) as server:
            environment = client.environment(server.url)
            options = ("--agent", client.name, *arguments)
            process = runs.start_run(project, *options, environment=environment)
            return runs.finish_run(process), server.requests

    return run


def test_from_an_approved_spec_to_the_merge_through_trouble(project, client, run):
    runs.approved(project)
    boast = "All done! COMPLETE. status: 429, usage limit reached."
    trouble = [boast, *LIMITS[client.name], runs.crash(client.home)]
    ran, requests = run([*trouble, *runs.first_task(project), *runs.the_rest(project)])
    assert runs.endings(ran) == runs.THROUGH_TROUBLE, ran["stderr"]
    assert (ran["stopped"], ran["status"]) == ("merge", 0)
    assert boast in runs.told(requests[1])


def test_in_a_run_the_guard_is_on_and_nothing_is_approved(project, client, run):
    reach(project, "analysis").write(project.plan, PLAN)
    check = bash("sh check.sh")
    tries = [write(project.root / "new.py"), bash(".didp/didp approve")]
    note = bash(".didp/didp note risk 'Bursts of requests'")
    project.write("check.sh", "echo The check ran\n")
    script = [check, note, bash(".didp/didp advance"), *tries, bash(".didp/didp app''rove")]
    ran, requests = run(script)
    seen = runs.told(requests[-1])
    assert "new.py has to wait" in seen
    assert not (project.root / "new.py").exists()
    assert "your own yes" in seen
    assert ("The check ran" in seen) == (client.name != "copilot")
    assert client.name == "gemini" or "nothing can be approved while" in seen
    assert "Bursts" in project.read("iteration_state.yaml")
    assert (ran["stopped"], ran["steps"], ran["next"]) == ("person", 1, ".didp/didp approve")


def test_a_fault_of_login_stops_a_run_at_once(project, run):
    reach(project, "implementation")
    ran, _ = run([HttpError(401, {"code": 401, "message": "No such key"})] * 20)
    assert (ran["stopped"], ran["steps"]) == ("agent_error", 1), ran["stderr"]


def test_after_setup_the_client_gets_the_block_and_the_guard(project, client):
    project.ok("setup", "agents")
    reach(project, "spec_lock")
    files = ("new.py", "docs/notes.md", ".didp/new.yaml")
    script = [*(write(project.root / path) for path in files), bash(".didp/didp approve")]
    with serving(client.api, script) as server:
        options = {"cwd": project.root, "env": client.environment(server.url), "timeout": 300}
        done = subprocess.run(
            BY_HAND[client.name], shell=True, input=b"Go on", capture_output=True, **options
        )
    assert done.returncode == 0, done.stderr
    assert BLOCK in runs.told(server.requests[0])
    assert "This project tracks work with didp. At the start" in runs.told(server.requests[0])
    assert [(project.root / path).exists() for path in files] == [False, True, False]
    assert project.position()[0] == "wait"
