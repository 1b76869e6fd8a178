"""Go back from analysis to planning, because an assumption fell."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, add_reason
from didp.engine.advance import replan
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    add_reason(parser)


def run(call: Call, arguments: Namespace) -> Reply:
    return call.perform(lambda session: replan(session, arguments.reason))
