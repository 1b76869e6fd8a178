"""Save the answer to one of the workflow's questions."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, text_argument
from didp.engine.answer import answer
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key")
    parser.add_argument("text", type=text_argument, help="- reads standard input")


def run(call: Call, arguments: Namespace) -> Reply:
    return call.perform(lambda session: answer(session, arguments.key, arguments.text))
