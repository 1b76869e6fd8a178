"""A throwaway copy of a project, in which a check sees the copy's code and harms nothing."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from didp.system import posix
from didp.system.files import OldFile
from didp.system.git import Git
from didp.system.resources import template_files

# Their entries are keyed by time or by path, so they would carry the real code into the copy.
_CACHES = {".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox"}
_LEFT_OUT = (".didp/cache", ".claude/worktrees")


class Copy(NamedTuple):
    root: Path
    original: Path

    def translate(self, text: str) -> str:
        """A command or a setting that names the real folder, made to name the copy."""
        return re.sub(rf"{re.escape(str(self.original))}(?![\w.-])", lambda _: str(self.root), text)

    @property
    def environment(self) -> dict[str, str]:
        found = {name: self.translate(value) for name, value in os.environ.items()}
        first = [str(self.root.parent / ".python"), found.get("PYTHONPATH", "")]
        return found | {
            "PYTHONPATH": os.pathsep.join(filter(None, first)),
            "DIDP_REPLAY_OF": str(self.original),
            "DIDP_REPLAY_IN": str(self.root),
            "UV_NO_SYNC": "1",  # or `uv run` would point the real environment at the copy
            "CARGO_TARGET_DIR": str(self.root / "target"),
        }


@contextmanager
def scratch_copy(root: Path, put_back: Mapping[str, OldFile | None]) -> Iterator[Copy]:
    """The present files, except for those of `put_back`. None there means no such file."""
    with TemporaryDirectory(prefix="didp-replay-", ignore_cleanup_errors=True) as folder:
        copy = Copy(Path(folder).resolve() / root.name, root)
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        ignored = {path.rstrip("/") for path in Git(root).paths(*listing)}
        _Copier(copy, {*put_back, *_LEFT_OUT}, ignored).copy_folder("", is_ignored=False)
        for path, old in put_back.items():
            if old:
                _write(copy, path, old)
        for name, data in template_files("replay").items():
            _write(Copy(copy.root.parent, root), f".python/{name}", OldFile(data))
        # In a monorepo the packages lie further up.
        if shared := next(filter(Path.is_dir, (p / "node_modules" for p in root.parents)), None):
            shutil.copytree(shared, copy.root.parent / "node_modules")
        yield copy


class _Copier(NamedTuple):
    copy: Copy
    left_out: set[str]
    ignored: set[str]

    def copy_folder(self, folder: str, *, is_ignored: bool) -> None:
        target = os.path.join(self.copy.root, folder)
        entries = list(os.scandir(os.path.join(self.copy.original, folder)))
        wanted = [
            e for e in entries if e.name not in _CACHES and folder + e.name not in self.left_out
        ]
        # A folder that only the work has brought must go too: Python would take it for a package.
        if wanted or not folder or not any(folder + e.name in self.left_out for e in entries):
            os.makedirs(target, exist_ok=True)
        for entry in wanted:
            path = folder + entry.name
            self._copy(entry, path, target + entry.name, is_ignored or path in self.ignored)

    def _copy(self, entry: "os.DirEntry[str]", path: str, target: str, is_ignored: bool) -> None:
        if entry.is_symlink():
            self._copy_link(entry.path, target)
        elif entry.is_dir():
            self.copy_folder(f"{path}/", is_ignored=is_ignored)
        elif entry.is_file() and os.access(entry.path, os.R_OK):
            self._copy_file(entry.path, target)
            # What was built keeps its age, so that a build tool sees the sources as newer.
            (shutil.copystat if is_ignored else shutil.copymode)(entry.path, target)

    def _copy_file(self, source: str, target: str) -> None:
        """Full paths in settings and scripts are made to name the copy."""
        data = Path(source).read_bytes()
        if os.fsencode(self.copy.original) in data and b"\0" not in data:
            data = os.fsencode(self.copy.translate(os.fsdecode(data)))
        Path(target).write_bytes(data)

    def _copy_link(self, link: str, target: str) -> None:
        """Only a link to a program, such as an environment's Python, may lead out of the copy."""
        place = os.path.realpath(link)
        if Path(place).is_relative_to(self.copy.original):
            os.symlink(self.copy.translate(place), target)
        elif posix.is_executable(place):
            os.symlink(place, target)
        elif os.path.isdir(place):
            shutil.copytree(place, target, ignore_dangling_symlinks=True)
        elif os.path.isfile(place):
            shutil.copy2(place, target)


def _write(copy: Copy, path: str, old: OldFile) -> None:
    place = copy.root / path
    if not place.parent.resolve().is_relative_to(copy.root):
        raise OSError(f"{path} lies behind a link that leads out of the project")
    place.parent.mkdir(parents=True, exist_ok=True)
    if old.is_link:
        place.symlink_to(os.fsdecode(old.data))
        return
    place.write_bytes(old.data)
    if old.is_executable:
        posix.make_executable(place)
