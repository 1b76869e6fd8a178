"""Say where the work stands. Runs nothing and changes nothing."""

from argparse import Namespace

from didp.commands._call import Call
from didp.operations.look import look
from didp.views.block import short_block
from didp.views.reply import Reply
from didp.views.report import closing_line, reports_data


def run(call: Call, arguments: Namespace) -> Reply:
    reports = look(call.request)
    blocks = [short_block(call.voice, found) for found in reports]
    text = "\n\n".join([*blocks, closing_line(call.voice, reports[0])])
    return Reply(reports_data(call.voice, reports), text)
