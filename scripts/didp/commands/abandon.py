"""Give the iteration up and archive it. The code stays as it is."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, add_reason
from didp.engine.abandon import abandon
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    add_reason(parser)


def run(call: Call, arguments: Namespace) -> Reply:
    return call.perform(lambda session: abandon(session, arguments.reason))
