"""`didp run` with the real Claude Code client, in a folder that nobody has trusted."""

import shutil

import pytest

from support import runs
from support.claude import Claude, MessagesApi, Turn, client_program
from support.iteration import CHECK_APP, PLAN, reach
from support.model import HttpError, bash, serving, write
from support.repo import Repo

pytestmark = pytest.mark.slow
LIMIT = HttpError(429, {"type": "rate_limit_error", "message": "Slow down"})
WRONG_KEY = HttpError(401, {"type": "authentication_error", "message": "No such key"})


@pytest.fixture
def project(installed):
    return Repo(installed.root)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def start(project, home):
    environment = Claude(project.root, home, trusted=False).environment
    environment["PATH"] = runs.put_on_path(home, "claude", client_program())
    environment["CLAUDE_CODE_MAX_RETRIES"] = "0"

    def start(server, *arguments):
        address = {"ANTHROPIC_BASE_URL": server.url}
        return runs.start_run(project, *arguments, environment=environment | address)

    return start


@pytest.fixture
def run(start):
    def run(script, *arguments):
        with serving(MessagesApi, script) as server:
            return runs.finish_run(start(server, *arguments)), server.requests

    return run


def test_from_an_approved_spec_to_the_merge_through_trouble(project, home, run):
    runs.approved(project)
    shutil.rmtree(project.root / ".didp/cache")  # as in a new clone
    boast = "All done! COMPLETE. Rate limit: 429, usage limit reached."
    script = [boast, LIMIT, runs.crash(home), *runs.first_task(project), *runs.the_rest(project)]
    ran, requests = run(script)
    assert runs.endings(ran) == runs.THROUGH_TROUBLE, ran["stderr"]
    assert (ran["stopped"], ran["steps"], ran["status"]) == ("merge", 7, 0)
    assert "for the usage limit" in ran["stderr"]
    assert boast in runs.told(requests[1])
    assert "It failed (exit status" in runs.told(requests[3])
    assert "at least $" in ran["summary"]
    assert project.git("log", "--oneline").count("\n") == 2
    assert project.ok("validate")["at"] == "merge"


def test_the_agent_gets_edits_verbs_and_checks_and_no_more(project, run):
    check = 'test -n "$(echo a,b)" && sh check.sh "(a) b"'
    project.write(".didp/config.yaml", f"checks:\n  test: {check}\napprovals: [spec_lock]\n")
    reach(project, "spec_lock")
    project.edit(project.spec, f"  - check: `{CHECK_APP}`\n", "")
    allowed = [write(project.root / "docs/a.md"), bash(check), bash(".didp/didp note risk Bursts")]
    refused = [
        write(project.root / "new.py"),
        bash("sh check.sh other.py"),
        bash("git commit -am Mine"),
        bash(".didp/didp abandon --reason no"),
        bash(".didp/didp approve"),
    ]
    ran, requests = run([*allowed, *refused, "Stuck.", *[WRONG_KEY] * 9])
    results = Turn(requests[:9], []).results
    assert [failed for failed, _ in results] == [False] * 3 + [True] * 5, results
    assert "has to wait" in results[3][1]
    assert "It was not allowed Bash: git commit -am Mine" in runs.told(requests[-1])
    assert (ran["stopped"], ran["steps"]) == ("agent_error", 2)  # a wrong key gets no second try


def test_an_agent_with_the_whole_shell_still_cannot_approve(project, run):
    reach(project, "analysis")
    project.write("docs/yes.sh", "unset DIDP_RUN; .didp/didp app''rove")
    project.write(project.plan, PLAN)
    script = [bash(".didp/didp advance"), bash("sh docs/yes.sh"), bash(".didp/didp advance")]
    ran, requests = run(script, "--", "--allowedTools", "Bash(sh *)")
    assert "nothing can be approved while" in Turn(requests, []).results[1][1]
    assert (ran["stopped"], ran["steps"], ran["status"]) == ("person", 1, 1)
    assert ran["ask"] == "Do you approve the spec, the plan and their commands?"
    assert ran["next"] == ".didp/didp approve"


def test_the_cost_is_a_limit(project, run):
    reach(project, "implementation")
    dear = bash(".didp/didp status") | {"context_tokens": 100_000}
    ran, requests = run([dear] * 9, "--max-cost", "0.05")
    assert (ran["stopped"], ran["steps"], len(requests)) == ("budget", 1, 1)
    assert ran["cost"] > 0.05


def test_killing_the_run_ends_the_client_and_its_command(project, home, start):
    reach(project, "implementation")
    project.write("slow.sh", 'echo $$ >"$HOME/tool"; exec sleep 200')
    with serving(MessagesApi, [bash("sh slow.sh")]) as server:
        with start(server, "--", "--allowedTools", "Bash(sh *)") as process:
            runs.wait_until(lambda: (home / "tool").exists() and (home / "tool").read_text())
            process.kill()
        runs.wait_until(lambda: not runs.is_alive(home / "pid"))
        runs.wait_until(lambda: not runs.is_alive(home / "tool"))
    again = project.run("run", "--json", "--command", "true").json
    steps = [each["step"] for each in again["conversations"]]
    assert (again["stopped"], steps.count("T1")) == ("stalled", 2)  # the killed one was the first
