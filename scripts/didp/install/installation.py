"""Which of a project's files didp installed, and whether they have been edited since."""

import hashlib
import re
import shutil
from contextlib import suppress
from pathlib import Path

from didp.engine.storage.project import reading
from didp.install.template import ANSWERS
from didp.system.cache import Cache
from didp.system.git import Git
from didp.text.decoding import decode

CHECKSUMS = ".didp/installed.sha256"
VERSION_FILE = ".didp/lib/didp/__init__.py"
STATE = "iteration_state.yaml"
USERS_OWN = (STATE, ".didp/config.yaml")
RECORDS = (CHECKSUMS, ANSWERS)


def unix_lines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def checksum(data: bytes) -> str:
    return hashlib.sha256(unix_lines(data)).hexdigest()


def installed_checksums(root: Path) -> dict[str, str]:
    place = root / CHECKSUMS
    text = unix_lines(place.read_bytes()).decode(errors="replace") if place.is_file() else ""
    rows = re.findall(r"^([0-9a-f]{64})  (.+)$", text, re.MULTILINE)
    return {path: value for value, path in rows if path not in (*USERS_OWN, *RECORDS)}


def recorded_answers(root: Path) -> dict[str, str]:
    """Copier's answers: `_src_path`, `_commit` and `games`, each if it is known."""
    from didp.text.yaml_tree import parse

    if not (root / ANSWERS).is_file():
        return {}
    with reading(ANSWERS):
        values = parse(decode((root / ANSWERS).read_bytes()).text).values
    return {key: node.value for key, node in values.items() if node.value}


def has_games(root: Path) -> bool:
    return recorded_answers(root).get("games", "").lower() not in ("false", "no", "off")


def version_in(data: bytes | None) -> str:
    """The version that the text of VERSION_FILE names, or nothing."""
    found = re.search(rb'__version__ = "(\d+(?:\.\d+)*)', data or b"")
    return found[1].decode() if found else ""


def files_in(folder: Path) -> dict[str, bytes]:
    places = sorted(place for place in folder.rglob("*") if place.is_file())
    return {place.relative_to(folder).as_posix(): place.read_bytes() for place in places}


def remember_originals(root: Path, files: dict[str, bytes]) -> None:
    """A wheel names no commit at which a later merge could look these up."""
    editable = {path: data.decode() for path, data in files.items() if "/lib/" not in path}
    Cache(root).store("originals", editable)


def original(root: Path, path: str, wanted: str) -> bytes | None:
    """The text that has the checksum `wanted`, from the cache or the project's own history."""
    remembered = str(Cache(root).load("originals").get(path)).encode()
    if checksum(remembered) == wanted:
        return remembered
    committed = (unix_lines(data) for _, data in Git(root).versions(path))
    return next((data for data in committed if checksum(data) == wanted), None)


def remove_empty_folders(root: Path, removed: list[str]) -> None:
    folders = {folder for path in removed for folder in Path(path).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        if folder.is_relative_to(".didp"):
            shutil.rmtree(root / folder / "__pycache__", ignore_errors=True)
        with suppress(OSError):
            (root / folder).rmdir()
