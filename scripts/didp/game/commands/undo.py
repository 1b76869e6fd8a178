"""Take the last feature or change out of the game. Your own files stay."""

from argparse import Namespace

from didp.call import Call
from didp.game.undo import undo
from didp.views.reply import Reply


def run(call: Call, arguments: Namespace) -> Reply:
    call.workflow = call.workflow or "game"
    way_back = call.formatter.say("A copy is kept, and `didp redo` brings it back.")
    return call.perform(lambda session: f"{undo(session)}\n{way_back}", "quick")
