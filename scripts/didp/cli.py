"""The entry point. It imports next to nothing, because a hook comes through here too."""

import sys
import time


def run(*, through_launcher: bool = False) -> None:
    sys.exit(main(sys.argv[1:], through_launcher=through_launcher))


def main(arguments: list[str], *, through_launcher: bool = False) -> int:
    began = time.time()
    from didp.commands._dispatch import dispatch

    return dispatch(arguments, began, through_launcher=through_launcher)
