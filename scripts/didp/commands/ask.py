"""Stop for a person with a question. It stays open until they answer it."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, text_argument
from didp.engine.questions import ask
from didp.engine.session import Session
from didp.engine.transitions import require_under_way
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", type=text_argument, help="- reads standard input")
    parser.add_argument("--task", metavar="ID", help="the task that waits; by default the open one")


def run(call: Call, arguments: Namespace) -> Reply:
    def verb(session: Session) -> str:
        require_under_way(session.work)
        return ask(session.work, arguments.text, arguments.task)

    return call.perform(verb)
