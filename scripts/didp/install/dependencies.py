"""Install pinned packages into a folder of the user's cache, with nothing but a Python."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress


def provide_dependencies(requirements: str, folder: str, memo: str) -> None:
    """Install them unless they are there, and leave the folder's path in `memo`."""
    if not os.path.isdir(folder):
        install_dependencies(requirements, folder)
    with suppress(OSError):
        os.makedirs(os.path.dirname(memo), exist_ok=True)
        with open(memo, "wb") as file:
            file.write(os.fsencode(folder))


def install_dependencies(requirements: str, folder: str) -> None:
    print(f"didp: installing its Python packages in {folder}, once.", file=sys.stderr)
    try:
        os.makedirs(os.path.dirname(folder), exist_ok=True)
        with tempfile.TemporaryDirectory(dir=os.path.dirname(folder)) as scratch:
            packages = os.path.join(scratch, "packages")
            options = ["--quiet", "--no-deps", "--target", packages, "-r", requirements]
            _run([*_installer(scratch), *options], scratch)
            # The rename shows the folder whole or not at all. Another first run may have won.
            with suppress(OSError):
                os.rename(packages, folder)
    except OSError as error:
        fix = "Set XDG_CACHE_HOME to a folder that you can write to."
        sys.exit(f"didp: cannot install its packages: {error}\nFix: {fix}")


def _installer(scratch: str) -> list[str]:
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--compile-bytecode", "--python", sys.executable]
    python = sys.executable
    if subprocess.run([python, "-m", "pip", "--version"], capture_output=True).returncode != 0:
        _run([python, "-m", "venv", os.path.join(scratch, "venv")], scratch)
        python = os.path.join(scratch, "venv", "bin", "python")
    return [python, "-m", "pip", "--disable-pip-version-check", "install", "--no-user"]


def _run(command: list[str], folder: str) -> None:
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        tail = "\n".join((done.stdout + done.stderr).strip().splitlines()[-8:])
        fix = "This needs the network once, and uv or pip. Check both, then run the command again."
        sys.exit(f"didp: cannot install its packages:\n{tail}\nFix: {fix}")
