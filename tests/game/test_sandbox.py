"""The two ways in which an agent's sandbox keeps a browser from the game."""

import pytest

from support import game


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["its own network", "no ports"])
def test_playtest_names_the_sandbox(tmp_path, monkeypatch, cause):
    def forbidden(address):
        raise PermissionError(1, "Operation not permitted")

    if cause == "no ports":
        monkeypatch.setattr("socket.create_server", forbidden)
    else:
        monkeypatch.setenv("SANDBOX_RUNTIME", "1")
        monkeypatch.setattr("didp.game.runtimes.server.sys.platform", "linux")
    [problem] = game.at_first_code(tmp_path / "game").refused("playtest", "--no-open")
    assert problem["code"] == "sandboxed"
    assert "`.didp/didp playtest` outside its sandbox" in problem["fix"]
