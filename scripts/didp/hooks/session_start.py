"""On start, resume, clear and compaction: put the position in front of the agent."""

import json
from pathlib import Path

from didp.hooks._event import Event
from didp.hooks._policy import policy

MOST_BYTES = 1950


def run(event: Event) -> str:
    if event.root is None:
        return ""
    try:
        text, trouble = _position(event, Path(event.root)), policy(event.root).trouble
        trouble = trouble and event.unreadable(trouble)
    except Exception as error:
        text = trouble = event.explain(error)
    if not (trouble and event.is_news(trouble)):
        return text
    context = {"hookEventName": "SessionStart", "additionalContext": text}
    return json.dumps({"systemMessage": trouble, "hookSpecificOutput": context})


def _position(event: Event, root: Path) -> str:
    from didp.formats.escaping import clip, terminal_text
    from didp.operations.look import look
    from didp.operations.session import Request
    from didp.views.block import short_block
    from didp.views.position import closing_line
    from didp.views.voice import voice_for

    voice = voice_for(root, Path(event.here), through_launcher=event.through_launcher)
    positions = look(Request(root))
    first = positions[0]
    if first.decision.route == "continue" and first.workflow.repeat:
        finished = clip(first.phase or "", 100)
        return f"didp: phase {finished} is complete. " + voice.say("`didp resume` goes on.")
    if first.decision.route in ("start", "continue"):
        return "didp: nothing is under way."
    # Each block leaves room for its own closing line.
    share = MOST_BYTES // len(positions)
    parts = [(short_block(voice, found, share), closing_line(voice, found)) for found in positions]
    return terminal_text("\n\n".join(part for pair in parts for part in pair))
