"""On start, resume, clear and compaction, and for a subagent: say where the work stands."""

from pathlib import Path

from didp.hooks.dialects import informing
from didp.hooks.hook_call import HookCall
from didp.hooks.policy import policy

MOST_BYTES = 1950
_IDLE = "didp: nothing is under way."
_FOR_A_SUBAGENT = "This is background. Do the job that you were given, and no other step."


def run(call: HookCall) -> str:
    if call.root is None:
        return ""
    try:
        text, trouble = _position(call, Path(call.root)), policy(call.root).trouble
        trouble = trouble and call.unreadable(trouble)
    except Exception as error:
        text = trouble = call.explain(error)
    if call.text("hook_event_name") == "SubagentStart":
        context = f"{text}\n\n{_FOR_A_SUBAGENT}"
        return "" if text == _IDLE else informing(call, "SubagentStart", context)
    message = trouble if trouble and call.is_news(trouble) else ""
    if call.client == "claude" and not message:
        return text
    return informing(call, "SessionStart", text, message)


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
        return _IDLE
    # Each block leaves room for its own closing line.
    share = MOST_BYTES // len(positions)
    parts = [
        (short_block(formatter, found, share), closing_line(formatter, found))
        for found in positions
    ]
    return terminal_text("\n\n".join(part for pair in parts for part in pair))
