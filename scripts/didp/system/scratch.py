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
_BUILT = {"target", "build", "dist", "out", "obj", "coverage", ".next", ".turbo", ".gradle"}
_LEFT_OUT = (".didp/cache", ".claude/worktrees")
_LARGE_BYTES = 50 << 20
_MANY_FILES = 2000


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
            (copy.root.parent / "node_modules").symlink_to(shared)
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
        if entry.name == "node_modules" and entry.is_dir():
            self._link_packages(entry.path, target)
        elif entry.is_symlink():
            os.symlink(self._link_target(entry.path), target)
        elif entry.is_dir() and os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
            os.symlink(entry.path, target)
        elif path in self.ignored and _is_large(entry):
            if entry.name not in _BUILT:  # a check would write into the real build folder
                os.symlink(entry.path, target)
        elif entry.is_dir():
            self.copy_folder(f"{path}/", is_ignored=is_ignored)
        elif entry.is_file() and os.access(entry.path, os.R_OK):
            # What was built keeps its age, so that a build tool sees the sources as newer.
            (shutil.copy2 if is_ignored else shutil.copy)(entry.path, target)

    def _link_packages(self, folder: str, target: str) -> None:
        """One link for each package, so that those of the project's own lead into the copy."""
        os.mkdir(target)
        for entry in os.scandir(folder):
            place = os.path.join(target, entry.name)
            if entry.is_symlink():
                os.symlink(self._link_target(entry.path), place)
            elif entry.is_dir() and (entry.name[0] == "@" or entry.name == ".bin"):
                self._link_packages(entry.path, place)
            elif not entry.name.startswith((".cache", ".vite", ".tmp")):
                os.symlink(entry.path, place)

    def _link_target(self, link: str) -> str:
        place = os.path.realpath(link)
        return place if "node_modules" in Path(place).parts else self.copy.translate(place)


def _is_large(entry: "os.DirEntry[str]") -> bool:
    if not entry.is_dir():
        return entry.stat().st_size > _LARGE_BYTES
    count = size = 0
    for folder, _, names in os.walk(entry.path):
        count += len(names)
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names)
        if count > _MANY_FILES or size > _LARGE_BYTES:
            return True
    return False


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
