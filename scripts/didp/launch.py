"""What a project's launcher does: find the pinned dependencies, or install them, and run didp.

Every hook starts here, so the usual path imports only what Python has loaded anyway.
"""

import os
import sys

from didp.system import posix
from didp.unpack import recall, shared_folder


def launch(home: str) -> None:
    posix.require_posix()
    is_hook = sys.argv[1:2] == ["hook"]
    if not is_hook and os.path.isdir(os.path.join(home, "cache", "staging")):
        _finish_update(home)
    pins, kind = os.path.join(home, "requirements.lock"), f"packages-{posix.platform_tag()}"
    folder = recall(home, kind, pins)
    if not folder and not is_hook:  # a hook never downloads
        from didp.install.dependencies import provide_packages

        folder = provide_packages(home, kind, pins)
    sys.path.insert(1, folder or shared_folder(kind, pins))
    from didp.cli import run

    run(through_launcher=True)


def _finish_update(home: str) -> None:
    """A killed update leaves files of two versions, so this comes before anything reads them."""
    from pathlib import Path

    from didp.system.transaction import finish_update

    try:
        finished = finish_update(Path(home).parent)
    except OSError as error:
        sys.exit(f"didp cannot finish its update: {error}. Mend that, then run this again.")
    if finished:
        print("didp has finished an update that was interrupted.", file=sys.stderr, flush=True)
        posix.restart()
