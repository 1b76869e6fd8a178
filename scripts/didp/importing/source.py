"""Find and read the files that `--from` names."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal

from didp.engine.storage.project import reading
from didp.system.files import MAX_TEXT_BYTES
from didp.system.problems import Refused, located
from didp.text.decoding import FormatError, decode

FileRole = Literal["ticket", "spec", "delta", "design", "tasks"]
_ROLES: dict[str, FileRole] = {
    "proposal.md": "spec",
    "spec.md": "spec",
    "specs/**/spec.md": "delta",
    "plan.md": "design",
    "design.md": "design",
    "tasks.md": "tasks",
}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # from a tool that prints a ticket for a terminal
_HELP = "didp start --help"


@dataclass(frozen=True)
class SourceFile:
    name: str  # from the source's folder
    role: FileRole
    text: str


@dataclass(frozen=True)
class Source:
    folder: Path | None  # None: standard input
    files: list[SourceFile]
    unread: list[str] = field(default_factory=list)  # the folder's other files


def read_source(given: str) -> Source:
    if given == "-":
        name = "standard input"
        source = Source(None, [SourceFile("ticket.md", "ticket", _text(sys.stdin.buffer, name))])
    else:
        name, source = given, _of_path(given)
    if not any(file.text.strip() for file in source.files):
        fix = "Give `--from` some text, or run `didp start '<goal>'`."
        raise Refused(located("source_empty", name, None, "there is no text", fix, _HELP))
    return source


def _of_path(given: str) -> Source:
    path = Path(given).expanduser().resolve()
    if path.is_dir():
        return _of_folder(path, given)
    if not path.is_file():
        fix = "Give a file or a folder. For a ticket on the web, pipe its text to `--from -`."
        raise Refused(located("source_missing", given, None, "there is no such file", fix, _HELP))
    # Naming one file of a feature must not lose the others.
    if path.name in _ROLES and len(_roles_in(path.parent)) > 1:
        return _of_folder(path.parent, given)
    file = _file(path.parent, path.name, "tasks" if path.name == "tasks.md" else "ticket")
    return Source(path.parent, [file])


def _of_folder(folder: Path, given: str) -> Source:
    roles = _roles_in(folder)
    # With deltas alone, this is a project's root or `openspec/`, not one change.
    if set(roles.values()) <= {"delta"}:
        cause = "this folder has no spec.md, proposal.md or tasks.md"
        fix = "Name one feature (specs/001-name), one change (openspec/changes/name) or one file."
        raise Refused(located("source_unknown", given, None, cause, fix, _HELP))
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    files = [_file(folder, name, role) for name, role in roles.items()]
    return Source(folder, files, sorted(name for name in names if name not in roles))


def _roles_in(folder: Path) -> dict[str, FileRole]:
    return {
        path.relative_to(folder).as_posix(): role
        for pattern, role in _ROLES.items()
        for path in sorted(folder.glob(pattern))
        if path.is_file()
    }


def _file(folder: Path, name: str, role: FileRole) -> SourceFile:
    with (folder / name).open("rb") as stream:
        return SourceFile(name, role, _text(stream, name))


def _text(stream: BinaryIO, name: str) -> str:
    data = stream.read(MAX_TEXT_BYTES + 1)
    with reading(name):
        if len(data) > MAX_TEXT_BYTES:
            cause = f"it is larger than the limit of {MAX_TEXT_BYTES >> 20} MiB"
            raise FormatError("too_large", None, cause, "Import a part of it.")
        return _COLOUR.sub("", decode(data).text) if data else ""
