"""Say where the work stands. Runs nothing and changes nothing."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from didp.commands._call import Call
from didp.operations.look import look
from didp.views.block import short_block
from didp.views.reply import Reply, next_line
from didp.views.report import closing_line, reports_data


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every local branch and worktree")


def run(call: Call, arguments: Namespace) -> Reply:
    if arguments.all:
        return _everywhere(call)
    reports = look(call.request)
    blocks = [short_block(call.voice, found) for found in reports]
    text = "\n\n".join([*blocks, closing_line(call.voice, reports[0])])
    return Reply(reports_data(call.voice, reports), text)


def _everywhere(call: Call) -> Reply:
    from didp.operations.branches import everywhere
    from didp.views.branches import branch_lines

    places, step = everywhere(call.root), "didp resume"
    data = {"iterations": [asdict(place) for place in places], "next": call.voice.say(step)}
    return Reply(data, "\n".join([*branch_lines(places), next_line(call.voice, step)]))
