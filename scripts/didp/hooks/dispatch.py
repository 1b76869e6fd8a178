"""Run a hook. Whatever goes wrong, the agent goes on: exit status 2 would block its tool call."""

import io
import sys

HOOKS = ("session-start", "guard", "status-line")


def run_hook(arguments: list[str], *, through_launcher: bool) -> int:
    if not arguments or arguments[0] not in HOOKS:
        wanted = arguments[:1] in (["-h"], ["--help"])
        usage = f"usage: didp hook {'|'.join(HOOKS)}\nReads Claude Code's JSON on standard input."
        print(usage, file=sys.stdout if wanted else sys.stderr)
        return 0 if wanted else 1
    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    if _is_everyday_shell_call(data):
        return 0
    from importlib import import_module

    from didp.hooks.hook_call import HookCall

    call = HookCall(data, through_launcher)
    try:
        text = import_module(f"didp.hooks.{arguments[0].replace('-', '_')}").run(call)
    except Exception as error:
        text = call.warning(call.explain(error))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if text:
        print(text)
    return 0


def _is_everyday_shell_call(data: bytes) -> bool:
    """Searches the bytes, to save importing `json`. Quotes inside a string would be escaped."""
    return b"approve" not in data and b'"tool_name":"Bash"' in data.replace(b": ", b":")
