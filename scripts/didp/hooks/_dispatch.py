"""Run a hook. Whatever goes wrong, the agent goes on: exit status 2 would block its tool call."""

import io
import sys
from importlib import import_module

from didp.hooks._event import Event

HOOKS = ("session-start", "guard", "status-line")


def run_hook(arguments: list[str], *, through_launcher: bool) -> int:
    if not arguments or arguments[0] not in HOOKS:
        wanted = arguments[:1] in (["-h"], ["--help"])
        usage = f"usage: didp hook {'|'.join(HOOKS)}\nReads Claude Code's JSON on standard input."
        print(usage, file=sys.stdout if wanted else sys.stderr)
        return 0 if wanted else 1
    event = Event(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(), through_launcher)
    try:
        text = import_module(f"didp.hooks.{arguments[0].replace('-', '_')}").run(event)
    except Exception as error:
        text = event.warning(event.explain(error))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if text:
        print(text)
    return 0
