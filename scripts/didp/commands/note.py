"""Save a decision, a risk, a summary, the next step, or feedback."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, text_argument
from didp.engine.answer import note
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", help="such as decision, risk, summary, next, idea, works or fix")
    parser.add_argument("text", type=text_argument, help="- reads standard input")


def run(call: Call, arguments: Namespace) -> Reply:
    return call.perform(lambda session: note(session, arguments.kind, arguments.text))
