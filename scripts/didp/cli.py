"""The entry point. It imports next to nothing, because a hook comes through here too."""

import gc
import sys
import time


def run(*, through_launcher: bool = False) -> None:
    # A command builds its data once and exits, so frequent searches for cycles find nothing.
    gc.set_threshold(200_000)
    status = main(sys.argv[1:], through_launcher=through_launcher)
    gc.freeze()  # or Python searches all of it once more, on the way out
    sys.exit(status)


def main(arguments: list[str], *, through_launcher: bool = False) -> int:
    if arguments[:1] == ["hook"]:
        from didp.hooks.dispatch import run_hook

        return run_hook(arguments[1:], through_launcher=through_launcher)
    began = time.time()
    from didp.commands.dispatch import dispatch
    from didp.hooks.policy import keep_warm

    status = dispatch(arguments, began, through_launcher=through_launcher)
    keep_warm()
    return status
