"""Find Node.js, and run a script that answers in JSON."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import IO

from didp.system.problems import Problem, Refused

_GET_NODE = (
    "It is free: open https://nodejs.org, download the version marked LTS and run the installer. "
    "Then close Claude Code, open it again and type /design-game. Nothing is lost meanwhile."
)
_RELEASE = re.compile(r"v(\d+)\.(\d+)")
_PROGRESS = re.compile(r"progress (\d+)/(\d+)")


class ToolMissing(Refused):
    """Node.js or a package is absent, which is no fault of the game."""


@dataclass(frozen=True)
class Printed:
    status: int | None  # None: it ran out of time
    out: str
    err: str


def find_node() -> str:
    """The path of a Node.js that the starter's build tool accepts."""
    node = locate_node()
    version = run_node([node, "--version"], Path(node).parent, 30).out.strip()
    if is_new_enough(version):
        return node
    what = f"is too old for the game ({version})" if _RELEASE.match(version) else "does not start"
    raise ToolMissing(Problem("node_too_old", f"The Node.js on this computer {what}.", _GET_NODE))


def is_new_enough(version: str) -> bool:
    """For the starter's Vite. `version` is what `node --version` prints."""
    found = _RELEASE.match(version)
    release = (int(found[1]), int(found[2])) if found else (0, 0)
    return (20, 19) <= release < (21, 0) or release >= (22, 12)


def locate_node() -> str:
    """Quicker than `find_node`, since it does not ask for the version."""
    if node := shutil.which("node"):
        return node
    message = "The game needs a program called Node.js, and this computer does not have it yet."
    raise ToolMissing(Problem("node_missing", message, _GET_NODE))


def node_problem() -> Problem | None:
    try:
        find_node()
    except ToolMissing as missing:
        return missing.problems[0]
    return None


def run_node(command: Sequence[str], folder: Path, timeout_seconds: float) -> Printed:
    """Lines like `progress 3/10` on its standard error are shown on a terminal."""
    errors: list[str] = []
    status = None
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, "NO_COLOR": "1"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            return Printed(127, "", str(error))
        listener = Thread(target=_listen, args=(process.stderr, errors), daemon=True)
        listener.start()
        try:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(timeout_seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            listener.join(5)
        output.seek(0)
        return Printed(status, output.read().decode(errors="replace"), "".join(errors))


def _listen(stream: IO[bytes], errors: list[str]) -> None:
    shown = False
    with stream:
        for data in stream:
            line = data.decode(errors="replace")
            if not (progress := _PROGRESS.fullmatch(line.strip())):
                errors.append(line)
            elif shown := sys.stderr.isatty():
                text = f"\r\x1b[KBots have played {progress[1]} of {progress[2]} games"
                print(text, end="", file=sys.stderr, flush=True)
    if shown:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
