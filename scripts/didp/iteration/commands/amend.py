"""Open the locked spec, plan and checks for a change that a person then approves."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, add_reason
from didp.iteration.amend import amend
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    add_reason(parser)
    parser.add_argument(
        "--wording-only", action="store_true", help="no item's meaning changes, so no work reopens"
    )


def run(call: Call, arguments: Namespace) -> Reply:
    reason, wording_only = arguments.reason, arguments.wording_only
    return call.perform(lambda session: amend(session, reason, wording_only=wording_only))
