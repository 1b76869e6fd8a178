"""A game's playable versions, kept without git: one zip file each, named by its content."""

import hashlib
import io
import zipfile
from contextlib import suppress

from didp.engine.model.events import Event
from didp.engine.storage.loaded_round import LoadedRound
from didp.game.design_store import DESIGN_PATH
from didp.game.ledger import Kept, KeptAs
from didp.system.files import Files
from didp.system.naming import digest
from didp.system.problems import Refused, refusal

FOLDER = ".didp/versions"
MOST_BYTES = 1 << 30
_CODE = ("src", "tests/**/*.ts")


def code_paths(work: LoadedRound) -> list[str]:
    found = [path for path in work.tree.content(list(_CODE)) if work.files.is_inside(path)]
    return sorted({*found, *(path for path in work.files.staged if path.startswith("src/"))})


def keep(work: LoadedRound) -> str:
    """Stage a copy of the code and the design, and return its path."""
    contents = _contents(work, [*code_paths(work), DESIGN_PATH])
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    path = f"{FOLDER}/{digest(hashes)}.zip"
    if not work.files.exists(path):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in contents.items():
                archive.writestr(name, data)
        work.files.write_bytes(path, buffer.getvalue())
    return path


def record(work: LoadedRound, role: KeptAs, title: str | None = None) -> None:
    summary = "Kept this version of the game"
    work.record(Kept(summary=summary, path=keep(work), role=role, title=title, quiet=True))


def read(files: Files, path: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(files.read_bytes(path, MOST_BYTES) or b"")) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile as error:
        message = f"The earlier version is missing from {FOLDER}, or damaged."
        raise refusal(
            "version_lost", message, "Run `didp resume` to go on with this one."
        ) from error


def last_design(files: Files, events: list[Event]) -> tuple[bytes, list[Event]] | None:
    """PROJECT.md as it was last kept, and the events since."""
    for index, event in reversed(list(enumerate(events))):
        with suppress(Refused, KeyError):
            if isinstance(event, Kept):
                return read(files, event.path)[DESIGN_PATH], events[index + 1 :]
    return None


def differs(work: LoadedRound, path: str) -> bool:
    code = {name: data for name, data in read(work.files, path).items() if name != DESIGN_PATH}
    return code != _contents(work, code_paths(work))


def _contents(work: LoadedRound, paths: list[str]) -> dict[str, bytes]:
    found = {path: work.files.read_bytes(path, MOST_BYTES) for path in paths}
    return {path: data for path, data in found.items() if data is not None}
