"""Record a person's yes to what is being asked. Only a person runs this."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, add_reason
from didp.engine.approve import approve, waive
from didp.engine.run_lock import refuse_inside_run
from didp.system.problems import Problem, WrongUsage
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--waive", metavar="NAME", help="let a check, an acceptance item or a task pass unproven"
    )
    add_reason(parser, required=False)


def run(call: Call, arguments: Namespace) -> Reply:
    refuse_inside_run(call.root)
    if not arguments.waive:
        return call.perform(lambda session: approve(session, arguments.reason))
    if not arguments.reason:
        raise WrongUsage(Problem("usage", "a waiver needs a reason", "Add `--reason`."))
    return call.perform(lambda session: waive(session, arguments.waive, arguments.reason))
