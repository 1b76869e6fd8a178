"""What a project's launcher does: find the pinned dependencies, or install them, and run didp.

Every hook starts here, so the usual path imports only what Python has loaded anyway.
"""

import os
import sys
import zlib


def launch(home: str) -> None:
    if sys.platform == "win32":
        sys.exit("didp needs a POSIX system. On Windows, run it in WSL.")
    is_hook = sys.argv[1:2] == ["hook"]
    if not is_hook and os.path.isdir(os.path.join(home, "cache", "staging")):
        _finish_update(home)
    requirements = os.path.join(home, "requirements.lock")
    folder = dependency_folder(requirements)
    memo = os.path.join(home, "cache", os.path.basename(folder))
    installed, noted = os.path.isdir(folder), os.path.isfile(memo)
    if not is_hook and not (installed and noted):
        from didp.install.dependencies import provide_dependencies

        provide_dependencies(requirements, folder, memo)
    elif is_hook and not installed and noted:
        # A hook never installs, and its client may have another HOME than the user's shell.
        with open(memo, "rb") as file:
            folder = os.fsdecode(file.read())
    sys.path.insert(1, folder)
    from didp.cli import run

    run(through_launcher=True)


def _finish_update(home: str) -> None:
    """A killed update leaves modules of two versions, so this comes before the others load."""
    from pathlib import Path

    from didp.system.transaction import finish_update

    try:
        finished = finish_update(Path(home).parent)
    except OSError as error:
        sys.exit(f"didp cannot finish its update: {error}. Mend that, then run this again.")
    if finished:
        print("didp has finished an update that was interrupted.", file=sys.stderr, flush=True)
        os.execv(sys.executable, sys.orig_argv)


def dependency_folder(requirements: str) -> str:
    """Compiled packages fit one Python on one kind of machine, so each gets its own folder."""
    with open(requirements, "rb") as file:
        pins = zlib.crc32(b" ".join(file.read().split()))
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    system = f"{sys.implementation.cache_tag}{sys.abiflags}-{sys.platform}-{os.uname().machine}"
    return os.path.join(cache, "didp", f"{system}-{pins:08x}")
