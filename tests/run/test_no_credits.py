"""The real Claude Code client is out of credits, which it reports as a rate limit."""

import pytest

from support import runs
from support.claude import Claude, MessagesApi, client_program
from support.iteration import reach
from support.model import HttpError, serving
from support.repo import Repo, messages

NO_CREDITS = {
    "type": "rate_limit_error",
    "message": "Usage credits are required",
    "details": {"error_code": "credits_required"},
}


@pytest.mark.slow
def test_the_run_stops_at_once(installed, tmp_path):
    installed.ok("status")  # installs the packages, which the client's surroundings cannot
    project, home = reach(Repo(installed.root), "implementation"), tmp_path / "home"
    environment = Claude(project.root, home, trusted=False).environment
    environment["PATH"] = runs.put_on_path(home, "claude", client_program())
    with serving(MessagesApi, [HttpError(429, NO_CREDITS)]) as server:
        environment |= {"ANTHROPIC_BASE_URL": server.url, "CLAUDE_CODE_MAX_RETRIES": "0"}
        ran = runs.finish_run(runs.start_run(project, environment=environment))
    assert (ran["stopped"], ran["steps"]) == ("agent_error", 1)
    assert "credits are required" in messages(ran["problems"])
