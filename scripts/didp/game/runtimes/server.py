"""Serve a game on loopback, in a process that outlives the command."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

from didp.game.runtimes.boardsmith import BoardSmith
from didp.game.runtimes.runtime import Runtime
from didp.system import posix
from didp.system.cache import Cache
from didp.system.problems import Problem, Refused, refusal

HOST = "127.0.0.1"
_PORTS_TRIED = 20
_FIRST_OPEN_PORT = 1024  # lower ones are for administrators
_START_SECONDS = 60
_STOP_SECONDS = 5


class Server:
    """The server locks its log while it runs. A process id could be another's by now."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.cache = runtime, Cache(runtime.root)
        self.log = self.cache.folder / "playtest.log"

    def port(self) -> int | None:
        """None unless it is running, and with the present rules."""
        is_current = self._is_running() and (self._noted("rules") or 0) == self._rules()
        return self._noted("port") if is_current else None

    def start(self, wanted_port: int, *, for_a_person: bool = True) -> int:
        """It replaces one that serves older rules."""
        if for_a_person and _has_a_network_of_its_own():
            raise _in_a_sandbox()
        self.stop()
        port, rules = _free_port(wanted_port), self._rules()
        command = self.runtime.serve_command(port)
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("wb") as output:
            posix.lock(output.fileno(), exclusive=True, wait=False)
            process = subprocess.Popen(
                command,
                cwd=self.runtime.root,
                env={**os.environ, "NO_COLOR": "1"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                **posix.own_group(),
            )
        self.cache.store("playtest", {"pid": process.pid, "port": port, "rules": rules})
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
                return port
            time.sleep(0.1)
        self.stop()
        fix = "The cause is in .didp/cache/playtest.log. Fix it, then run `didp playtest`."
        raise Refused(
            Problem("server_failed", "The game did not start.", fix, next="didp playtest")
        )

    def stop(self) -> bool:
        """False if nothing was running."""
        pid = self._noted("pid")
        if not pid or not self._is_running():
            return False
        for force in (False, True):
            deadline = time.monotonic() + _STOP_SECONDS
            if self._is_running():
                posix.end_group(pid, force=force)
            while self._is_running() and time.monotonic() < deadline:
                time.sleep(0.05)
        return True

    def _rules(self) -> int:
        return self.runtime.rules_stamp() if isinstance(self.runtime, BoardSmith) else 0

    def _noted(self, key: str) -> int | None:
        return (self.cache.load_as("playtest", dict[str, int]) or {}).get(key)

    def _is_running(self) -> bool:
        try:
            with self.log.open("rb") as log:
                posix.lock(log.fileno(), exclusive=False, wait=False)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False


def _has_a_network_of_its_own() -> bool:
    """In Claude Code's sandbox on Linux a server starts, but nobody outside can reach it."""
    return sys.platform == "linux" and os.environ.get("SANDBOX_RUNTIME") == "1"


def _in_a_sandbox() -> Refused:
    message = (
        "The agent's sandbox keeps your browser from reaching a game that is started inside it. "
        "Nothing is wrong with the game."
    )
    fix = (
        "Let the agent run `didp playtest` outside its sandbox, or run that yourself in a "
        "terminal in the game's folder. `didp share` also works: it makes a file that you can open."
    )
    ask = "May the game be started outside the sandbox?"
    return Refused(Problem("sandboxed", message, fix, ask=ask, next="didp playtest"))


def _free_port(first: int) -> int:
    for port in range(first, first + _PORTS_TRIED):
        try:
            with socket.create_server((HOST, port)):
                return port
        except PermissionError:
            if port >= _FIRST_OPEN_PORT:
                raise _in_a_sandbox() from None
        except (OSError, OverflowError):
            continue
    message = f"No address is free for the game at port {first} or the ones after it."
    raise refusal(
        "no_free_port", message, "Run `didp playtest --port 8200`.", "didp playtest --port 8200"
    )
