"""Print the journal."""

from argparse import ArgumentParser, Namespace

from didp.commands.call import Call
from didp.engine.queries import journal_events
from didp.text.escaping import clip
from didp.views.reply import Reply, next_line

_A_PERSONS = ("approve", "waive")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="an earlier iteration, by its folder under specs/")


def run(call: Call, arguments: Namespace) -> Reply:
    events = journal_events(call.request, arguments.id)
    lines = [
        f"{event['at'][:19].replace('T', ' ')}  {event['event']:<12} {clip(event['summary'], 200)}"
        + (
            f"  ({clip(str(event['by']), 60)})"
            if event.get("by") and event["event"] in _A_PERSONS
            else ""
        )
        for event in events
    ]
    text = "\n".join(
        [*(lines or ["The journal is empty."]), next_line(call.formatter, "didp resume")]
    )
    return Reply({"events": events}, text)
