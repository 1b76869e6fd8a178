"""Go back to the game's playable version before this one. The present one is kept."""

from argparse import Namespace

from didp.commands.call import Call
from didp.game.undo import undo
from didp.views.reply import Reply


def run(call: Call, arguments: Namespace) -> Reply:
    call.workflow = call.workflow or "game"
    return call.perform(undo)
