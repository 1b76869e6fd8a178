"""Turn an installed file, the bundle or a list of pins, into a folder that Python imports from.

With system/posix.py it makes up a project's `.didp/lib/didp/__init__.py`, so it may import no more.
Every hook comes through here, so the usual path imports only what Python has loaded anyway.
"""

import os
import sys

from didp.system.posix import cache_home, change_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def unpacked_bundle(home: str) -> str:
    bundle = os.path.join(home, "lib", "didp.bundle")
    try:
        return recall(home, "code", bundle) or _unpack(home, bundle)
    except (OSError, ValueError, TypeError) as error:
        sys.exit(f"didp cannot unpack its helpers: {error}\nFix: git restore .didp")


def recall(home: str, kind: str, source: str) -> str | None:
    """The folder that `provide` gave, if `source` has not been touched since."""
    try:
        with open(os.path.join(home, "cache", f"{kind}.path"), "rb") as file:
            stamp, _, folder = os.fsdecode(file.read()).partition("\n")
    except OSError:
        return None
    return folder if stamp == _stamp(source) and os.path.isdir(folder) else None


def shared_folder(kind: str, source: str) -> str:
    """In the user's cache, and named for the content, so that all clones share it."""
    from hashlib import sha256

    with open(source, "rb") as file:
        digest = sha256(file.read()).hexdigest()[:16]
    return os.path.abspath(os.path.join(cache_home(), "didp", f"{kind}-{digest}"))


def provide(home: str, kind: str, source: str, fill: "Callable[[str], object]") -> str:
    """Have `fill` make the folder, once: in the user's cache, or failing that in the project's."""
    from contextlib import suppress

    stamp, cache = _stamp(source), os.path.join(home, "cache")
    try:
        folder = _made(shared_folder(kind, source), fill)
    except OSError:
        folder = _made(os.path.join(cache, f"{kind}-{stamp}"), fill)
    with suppress(OSError):
        os.makedirs(cache, exist_ok=True)
        with open(os.path.join(cache, f"{kind}.path"), "wb") as file:
            file.write(os.fsencode(f"{stamp}\n{folder}"))
    return folder


def _made(folder: str, fill: "Callable[[str], object]") -> str:
    if not os.path.isdir(folder):
        from contextlib import suppress
        from tempfile import TemporaryDirectory

        os.makedirs(os.path.dirname(folder), exist_ok=True)
        with TemporaryDirectory(dir=os.path.dirname(folder)) as scratch:
            fill(partial := os.path.join(scratch, "partial"))
            # The rename shows the folder whole or not at all. Another first run may have won.
            with suppress(OSError):
                os.rename(partial, folder)
    return folder


def _stamp(path: str) -> str:
    """No commit can foretell this, so nothing in a committed cache ever matches it."""
    return "-".join(map(str, change_stamp(os.stat(path))))


def _unpack(home: str, bundle: str) -> str:
    def write(folder: str) -> None:
        import json
        from compileall import compile_dir
        from pathlib import Path

        for path, text in map(json.loads, Path(bundle).read_bytes().splitlines()):
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_bytes(text.encode())
        Path(folder, "scripts/didp/launch.py").stat()  # or the bundle is cut short
        compile_dir(folder, quiet=2)  # now, since a sandbox may not let a later run save bytecode

    try:
        return provide(home, "code", bundle, write)
    except OSError:  # neither cache can be written to
        import atexit
        from tempfile import TemporaryDirectory

        atexit.register((scratch := TemporaryDirectory()).cleanup)
        write(scratch.name)
        return scratch.name
