"""List each checkpoint with its claim and its proof. Runs nothing."""

from argparse import Namespace

from didp.call import Call
from didp.engine.queries import look
from didp.views.position import positions_data, table_text
from didp.views.reply import Reply


def run(call: Call, arguments: Namespace) -> Reply:
    positions = look(call.request)
    data = positions_data(call.formatter, positions) if call.wants_json else {}
    return Reply(data, table_text(call.formatter, positions))
