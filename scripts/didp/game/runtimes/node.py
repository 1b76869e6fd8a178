"""Find Node.js, and run a script that answers in JSON."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from didp.system.problems import Problem, Refused
from didp.system.processes import Finished, run

_GET_NODE = (
    "It is free: open https://nodejs.org, download the version marked LTS and run the installer. "
    "Then close Claude Code, open it again and type /design-game. Nothing is lost meanwhile."
)
_RELEASE = re.compile(r"v(\d+)\.(\d+)")
_PROGRESS = re.compile(r"(?m)^progress (\d+)/(\d+)$\n?")


class ToolMissing(Refused):
    """Node.js or a package is absent, which is no fault of the game."""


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


def run_node(
    command: Sequence[str], folder: Path, timeout_seconds: float, **variables: str
) -> Finished:
    """Lines like `progress 3/10` on its standard error are shown as progress."""
    environment = {**os.environ, "NO_COLOR": "1", **variables}
    # None of these scripts uses the network, and reading certificates doubles Node's start-up.
    environment.pop("NODE_EXTRA_CA_CERTS", None)
    done = run(command, folder, timeout_seconds, environment=environment, on_line=_progress)
    return done._replace(stderr=_PROGRESS.sub("", done.err).encode())


def _progress(line: str) -> str | None:
    found = _PROGRESS.match(line)
    return f"the bots ({found[1]} of {found[2]} games played)" if found else None
