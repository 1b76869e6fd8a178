"""Run a command of templates/prover/README.md, on a game that was made from the starter."""

from typing import Any

from didp.game.runtimes.node import run_node
from didp.game.runtimes.runtime import SHORT_RUN, Runtime, reply_of
from didp.system.problems import Problem

EXAMPLES = "src/rules/examples/"
_SHELL = "src/shell/App.vue"
_SECONDS = 300


def is_from_starter(runtime: Runtime) -> bool:
    return runtime.has_starter and (runtime.root / _SHELL).is_file()


def outdated(runtime: Runtime) -> Problem | None:
    """Why the prover cannot run on a game that an earlier didp laid down."""
    has_hooks = b"data-screen" in (runtime.root / _SHELL).read_bytes()
    # With no packages at all, the cause is another.
    has_packages = runtime.version_of("happy-dom") or not runtime.version()
    if has_hooks and has_packages and (runtime.root / "src/engine/example.ts").is_file():
        return None
    message = "The game's frame is from an earlier didp, so its table and examples cannot be tried."
    fix = "Run `didp update-game`, which keeps the designer's game. Then run `didp resume`."
    return Problem("game_outdated", message, fix, next="didp update-game")


def ask_prover(runtime: Runtime, command: str, *words: str) -> dict[str, Any]:
    line = [*runtime.script("prover", *SHORT_RUN), command, *words]
    return reply_of(run_node(line, runtime.root, _SECONDS))
