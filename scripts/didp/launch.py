"""What a project's launcher does: find the pinned dependencies, or install them, and run didp.

Every hook starts here, so the usual path imports only what Python has loaded anyway.
"""

import os
import sys
import zlib


def launch(home: str) -> None:
    if sys.platform == "win32":
        sys.exit("didp needs a POSIX system. On Windows, run it in WSL.")
    requirements = os.path.join(home, "requirements.lock")
    folder = dependency_folder(requirements)
    # A hook never installs: it has to answer at once, also without a network.
    if sys.argv[1:2] != ["hook"] and not os.path.isdir(folder):
        from didp.system.dependencies import install_dependencies

        install_dependencies(requirements, folder)
    sys.path.insert(1, folder)
    from didp.cli import run

    run(through_launcher=True)


def dependency_folder(requirements: str) -> str:
    """Compiled packages fit one Python on one kind of machine, so each gets its own folder."""
    with open(requirements, "rb") as file:
        pins = zlib.crc32(b" ".join(file.read().split()))
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    system = f"{sys.implementation.cache_tag}{sys.abiflags}-{sys.platform}-{os.uname().machine}"
    return os.path.join(cache, "didp", f"{system}-{pins:08x}")
