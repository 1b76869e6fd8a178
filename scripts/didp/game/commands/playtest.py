"""Serve the game on this computer and open it in the browser."""

from argparse import ArgumentParser, Namespace

from didp.commands.call import Call
from didp.game.playtest import USUAL_PORT, playtest, stop_playtest
from didp.views.reply import Reply, next_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--stop", action="store_true", help="end the playtest")
    parser.add_argument("--no-open", action="store_true", help="open no browser")
    parser.add_argument("--port", type=int, default=USUAL_PORT, help="the first port to try")


def run(call: Call, arguments: Namespace) -> Reply:
    if arguments.stop:
        url, said, ask = None, stop_playtest(call.root), "Come back whenever you like."
    else:
        url, said = playtest(call.root, arguments.port, open_browser=not arguments.no_open)
        ask = "Play it, and say how it went."
    data = {"done": said, "url": url, "next": call.formatter.say("didp resume")}
    return Reply(data, f"{said}\n\n{next_line(call.formatter, 'didp resume', ask)}")
