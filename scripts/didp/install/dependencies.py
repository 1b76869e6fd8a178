"""Install pinned packages into a cache folder, with nothing but a Python."""

import os
import re
import shutil
import sys

from didp.system import posix, processes
from didp.unpack import provide


def provide_packages(home: str, kind: str, pins: str) -> str:
    def install(folder: str) -> None:
        print("didp: installing its Python packages, once.", file=sys.stderr)
        scratch = os.path.dirname(folder)
        _run([*_installer(scratch), "-q", "--no-deps", "--target", folder, "-r", pins], scratch)

    try:
        return provide(home, kind, pins, install)
    except OSError as error:
        fix = "Set XDG_CACHE_HOME to a folder that you can write to."
        sys.exit(f"didp: cannot install its packages: {error}\nFix: {fix}")


def _installer(scratch: str) -> list[str]:
    """uv is quicker, but it does not read pip's settings, which may name a mirror."""
    python = sys.executable
    own = processes.run([python, "-m", "pip", "config", "list"], scratch)
    any_pip = own if own.status == 0 else processes.run(["pip3", "config", "list"], scratch)
    settings = any_pip.out + " ".join(name for name in os.environ if name.startswith("PIP_"))
    if (uv := shutil.which("uv")) and not re.search(r"(?i)index.url|no.index", settings):
        return [uv, "pip", "install", "--no-cache", "--compile-bytecode", "--python", python]
    if own.status != 0:
        _run([python, "-m", "venv", venv := os.path.join(scratch, "venv")], scratch)
        python = posix.venv_python(venv)
    return [python, "-m", "pip", "--disable-pip-version-check", "install", "--no-user"]


def _run(command: list[str], folder: str) -> None:
    # That setting protects the system's packages, which --target does not touch.
    env = os.environ | {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_REQUIRE_VENV": "0"}
    done = processes.run(command, folder, environment=env)
    if done.status != 0:
        tail = "\n".join((done.out + done.err).strip().splitlines()[-8:])
        fix = "This needs the network once, and uv or pip. Check both, then run the command again."
        sys.exit(f"didp: cannot install its packages:\n{tail}\nFix: {fix}")
