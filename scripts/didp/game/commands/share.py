"""Pack the game into one file that a friend can open and play, offline."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from didp.commands.call import Call
from didp.game.balance.simulate import game_name, share
from didp.system.naming import slug
from didp.views.reply import Reply, next_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default in dist/")


def run(call: Call, arguments: Namespace) -> Reply:
    place = call.here / (arguments.out or call.root / f"dist/{slug(game_name(call.root))}.html")
    share(call.root, place)
    lines = [
        f"The game is in {place}",
        "Send that one file. It opens with a double click, and needs no internet.",
        "Everyone plays at one screen, or against bots. This is not play over the internet.",
        next_line(call.formatter, "didp resume --workflow game"),
    ]
    return Reply({"path": str(place), "bytes": place.stat().st_size}, "\n".join(lines))
