"""Install pinned packages into a cache folder, with nothing but a Python."""

import os
import re
import shutil
import subprocess
import sys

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
    own = subprocess.run([python, "-m", "pip", "config", "list"], cwd=scratch, capture_output=True)
    settings = own.stdout + os.fsencode(" ".join(n for n in os.environ if n.startswith("PIP_")))
    if own.returncode != 0 and (other := shutil.which("pip3")):
        settings += subprocess.run([other, "config", "list"], capture_output=True).stdout
    if (uv := shutil.which("uv")) and not re.search(rb"(?i)index.url|no.index", settings):
        return [uv, "pip", "install", "--no-cache", "--compile-bytecode", "--python", python]
    if own.returncode != 0:
        _run([python, "-m", "venv", os.path.join(scratch, "venv")], scratch)
        python = os.path.join(scratch, "venv", "bin", "python")
    return [python, "-m", "pip", "--disable-pip-version-check", "install", "--no-user"]


def _run(command: list[str], folder: str) -> None:
    # That setting protects the system's packages, which --target does not touch.
    env = os.environ | {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_REQUIRE_VENV": "0"}
    done = subprocess.run(command, cwd=folder, env=env, input=b"", capture_output=True)
    if done.returncode != 0:
        lines = (done.stdout + done.stderr).decode(errors="replace").strip().splitlines()
        fix = "Fix: This needs the network once, and uv or pip. Check both, then run it again."
        sys.exit("\n".join(["didp: cannot install its packages:", *lines[-8:], fix]))
