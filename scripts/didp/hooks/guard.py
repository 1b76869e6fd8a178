"""Before a tool call: deny it, have the person asked, or say nothing. It never says "allow"."""

import json
import os

from didp.engine.model.writes import Objection, is_test, objection
from didp.hooks.hook_call import HookCall, is_marked, mark
from didp.hooks.policy import Policy, policy
from didp.system.posix import relative
from didp.system.root import project_of

_WRITERS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_APPROVAL = (
    "This records your own yes to what was asked, which the agent may not give for you. "
    "Allow it only if you have seen what you are agreeing to."
)


def run(call: HookCall) -> str:
    tool = call.text("tool_name")
    if tool == "Bash":
        return _shell(call, call.text("tool_input", "command"))
    given = call.text("tool_input", "file_path") or call.text("tool_input", "notebook_path")
    if tool not in _WRITERS or not given:
        return ""
    place = os.path.realpath(os.path.join(call.here, given))
    root = call.root = project_of(os.path.dirname(place))
    return _write(call, root, relative(place, root)) if root else ""


def _shell(call: HookCall, command: str) -> str:
    if "approve" not in command:
        return ""
    from didp.hooks.shell import runs_approve

    return _answer(call, Objection("ask", _APPROVAL)) if runs_approve(command) else ""


def _write(call: HookCall, root: str, path: str) -> str:
    try:
        known = policy(root)
        # A merge that has begun, or has landed the work, lifts the restrictions.
        found = _judge(root, known, path) and _judge(root, policy(root, recheck_git=True), path)
        trouble = known.trouble and call.unreadable(known.trouble)
    except Exception as error:  # the rules that need no state still apply
        found, trouble = objection([], path, is_new=False), call.explain(error)
    if found:
        return _answer(call, found)
    return call.warning(trouble) if trouble else ""


def _judge(root: str, known: Policy, path: str) -> Objection | None:
    if known.mid_merge:
        return None
    is_new = not os.path.lexists(os.path.join(root, path))
    visits = [rules.visit_id for rules in known.rounds if "existing_tests" in rules.ask]
    if visits and is_test(path):
        key = " ".join([*visits, path])
        if is_new:
            mark(root, "added", key)
        is_new = is_new or is_marked(root, "added", key)
    return objection(known.rounds, path, is_new=is_new)


def _answer(call: HookCall, found: Objection) -> str:
    output = {
        "hookEventName": "PreToolUse",
        "permissionDecision": found.decision,
        "permissionDecisionReason": f"didp: {call.say(found.reason)}",
    }
    return json.dumps({"hookSpecificOutput": output})
