"""Hold every claim against its proof. Exits with 1 if one is false."""

from argparse import ArgumentParser, Namespace

from didp.commands._call import Call
from didp.operations.look import validate
from didp.views.reply import Reply
from didp.views.report import reports_data, table_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--fresh", action="store_true", help="trust no earlier result")


def run(call: Call, arguments: Namespace) -> Reply:
    reports = validate(call.request, fresh=arguments.fresh)
    status = max(
        3 if found.decision.route == "recover" else int(not found.sound) for found in reports
    )
    verdict = "Every claim holds." if status == 0 else "Not every claim holds."
    return Reply(
        reports_data(call.voice, reports), table_text(call.voice, reports, verdict), status
    )
