"""Bring back what the last `undo` took out of the game."""

from argparse import Namespace

from didp.call import Call
from didp.game.redo import redo
from didp.views.reply import Reply


def run(call: Call, arguments: Namespace) -> Reply:
    call.workflow = call.workflow or "game"
    return call.perform(redo)
