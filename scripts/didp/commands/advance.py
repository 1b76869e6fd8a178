"""Prove the present checkpoint, record it and move on by one."""

from argparse import ArgumentParser, Namespace

from didp.call import Call, text_argument
from didp.engine.advance import advance
from didp.views.reply import Reply


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--not-needed",
        metavar="REASON",
        type=text_argument,
        help="pass a step that this work does not need",
    )


def run(call: Call, arguments: Namespace) -> Reply:
    return call.perform(lambda session: advance(session, arguments.not_needed), "all")
