"""List each checkpoint with its claim and its proof. Runs nothing."""

from argparse import Namespace

from didp.commands._call import Call
from didp.operations.look import look
from didp.views.reply import Reply
from didp.views.report import reports_data, table_text


def run(call: Call, arguments: Namespace) -> Reply:
    reports = look(call.request)
    return Reply(reports_data(call.voice, reports), table_text(call.voice, reports))
