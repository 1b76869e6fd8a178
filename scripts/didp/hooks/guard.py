"""Before a tool call: deny it, have the person asked, or say nothing. It never says "allow"."""

import json
import os

from didp.core.writes import Objection, is_test, objection
from didp.hooks._event import Event, is_marked, mark, project_of
from didp.hooks._policy import Policy, policy

_WRITERS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_APPROVAL = (
    "This records your own yes to what was asked, which the agent may not give for you. "
    "Allow it only if you have seen what you are agreeing to."
)


def run(event: Event) -> str:
    tool = event.text("tool_name")
    if tool == "Bash":
        return _shell(event, event.text("tool_input", "command"))
    given = event.text("tool_input", "file_path") or event.text("tool_input", "notebook_path")
    if tool not in _WRITERS or not given:
        return ""
    place = os.path.realpath(os.path.join(event.here, given))
    root = event.root = project_of(os.path.dirname(place))
    return _write(event, root, os.path.relpath(place, root)) if root else ""


def _shell(event: Event, command: str) -> str:
    if "approve" not in command:
        return ""
    from didp.hooks._shell import runs_approve

    return _answer(event, Objection("ask", _APPROVAL)) if runs_approve(command) else ""


def _write(event: Event, root: str, path: str) -> str:
    try:
        known = policy(root)
        # A merge that has begun, or has landed the work, lifts the restrictions.
        found = _judge(root, known, path) and _judge(root, policy(root, recheck_git=True), path)
        trouble = known.trouble and event.unreadable(known.trouble)
    except Exception as error:  # what needs no state is still guarded
        found, trouble = objection([], path, is_new=False), event.explain(error)
    if found:
        return _answer(event, found)
    return event.warning(trouble) if trouble else ""


def _judge(root: str, known: Policy, path: str) -> Objection | None:
    if known.mid_merge:
        return None
    is_new = not os.path.lexists(os.path.join(root, path))
    stays = [rules.stay for rules in known.rounds if "existing_tests" in rules.ask]
    if stays and is_test(path):
        key = " ".join([*stays, path])
        if is_new:
            mark(root, "added", key)
        is_new = is_new or is_marked(root, "added", key)
    return objection(known.rounds, path, is_new=is_new)


def _answer(event: Event, found: Objection) -> str:
    output = {
        "hookEventName": "PreToolUse",
        "permissionDecision": found.decision,
        "permissionDecisionReason": f"didp: {event.say(found.reason)}",
    }
    return json.dumps({"hookSpecificOutput": output})
