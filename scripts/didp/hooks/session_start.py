"""On start, resume, clear and compaction: put the position in front of the agent."""

import json
from pathlib import Path

from didp.hooks.hook_call import HookCall
from didp.hooks.policy import policy

MOST_BYTES = 1950


def run(call: HookCall) -> str:
    if call.root is None:
        return ""
    try:
        text, trouble = _position(call, Path(call.root)), policy(call.root).trouble
        trouble = trouble and call.unreadable(trouble)
    except Exception as error:
        text = trouble = call.explain(error)
    if not (trouble and call.is_news(trouble)):
        return text
    context = {"hookEventName": "SessionStart", "additionalContext": text}
    return json.dumps({"systemMessage": trouble, "hookSpecificOutput": context})


def _position(call: HookCall, root: Path) -> str:
    from didp.engine.queries import look
    from didp.engine.session import Request
    from didp.text.escaping import clip, terminal_text
    from didp.views.block import short_block
    from didp.views.formatter import formatter_for
    from didp.views.position import closing_line

    formatter = formatter_for(root, Path(call.here), through_launcher=call.through_launcher)
    positions = look(Request(root))
    first = positions[0]
    if first.decision.route == "continue" and first.workflow.repeat:
        finished = clip(first.phase or "", 100)
        return f"didp: phase {finished} is complete. " + formatter.say("`didp resume` goes on.")
    if first.decision.route in ("start", "continue"):
        return "didp: nothing is under way."
    # Each block leaves room for its own closing line.
    share = MOST_BYTES // len(positions)
    parts = [
        (short_block(formatter, found, share), closing_line(formatter, found))
        for found in positions
    ]
    return terminal_text("\n\n".join(part for pair in parts for part in pair))
