"""Put the locked text back, and keep the edited text aside."""

from argparse import Namespace

from didp.call import Call
from didp.iteration.amend import restore
from didp.views.reply import Reply


def run(call: Call, arguments: Namespace) -> Reply:
    return call.perform(restore)
