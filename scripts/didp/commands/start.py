"""Begin an iteration, a quick fix, a game or its next feature."""

from argparse import ArgumentParser, Namespace

from didp.commands.call import Call, text_argument
from didp.engine.start import start
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "title", nargs="?", type=text_argument, help="the goal; - reads standard input"
    )
    parser.add_argument("--id", help="a ticket number, to name the iteration by")


def run(call: Call, arguments: Namespace) -> Reply:
    title = arguments.title or ""
    return call.perform(lambda session: start(session, title, arguments.id), "quick")
