"""Each client words a tool call, and wants its answer, in a way of its own."""

import json
import re

from didp.engine.model.writes import Objection
from didp.hooks.hook_call import HookCall

_SHELLS = ("Bash", "PowerShell", "Monitor", "run_shell_command")
_WRITERS = ("Write", "Edit", "MultiEdit", "NotebookEdit", "write_file", "replace", "apply_patch")
_PATCHED = r"(?m)^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)"
# Told to ask, Codex runs the call and a headless Gemini CLI hangs.
_CANNOT_ASK = ("codex", "gemini")
_INSTEAD = "That is for the person to do. Say what you need and why, and do not go round this."


def shell_command(call: HookCall) -> str:
    return call.text("tool_input", "command") if call.text("tool_name") in _SHELLS else ""


def written_paths(call: HookCall) -> list[str]:
    if call.text("tool_name") not in _WRITERS:
        return []
    for key in ("file_path", "notebook_path", "path"):
        if path := call.text("tool_input", key):
            return [path]
    return re.findall(_PATCHED, call.text("tool_input", "command") or call.text("tool_input"))


def objecting(call: HookCall, found: Objection) -> str:
    decision, reason = found.decision, f"didp: {call.say(found.reason)}"
    if decision == "ask" and call.client in _CANNOT_ASK:
        decision, reason = "deny", f"{reason} {_INSTEAD}"
    if call.client == "gemini":
        return json.dumps({"decision": decision, "reason": reason})
    answer = {"permissionDecision": decision, "permissionDecisionReason": reason}
    return json.dumps(_wrapped(call, "PreToolUse", answer))


def informing(call: HookCall, event: str, context: str, message: str = "") -> str:
    """`context` is for the model, and `message` for the person."""
    answer = _wrapped(call, event, {"additionalContext": context})
    return json.dumps({"systemMessage": message, **answer} if message else answer)


def _wrapped(call: HookCall, event: str, answer: dict[str, str]) -> dict[str, object]:
    if call.client == "copilot":
        return {**answer}
    return {"hookSpecificOutput": {"hookEventName": event, **answer}}
