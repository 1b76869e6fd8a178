"""Make a folder hold exactly the given contents, touching only what differs."""

import mmap
import os
import stat
from typing import cast

from didp.proving.workspace.contents import Contents, Copied, Entry, Folder, Link, Written
from didp.proving.workspace.places import Places
from didp.proving.workspace.settings import is_program
from didp.proving.workspace.survey import BUILD_MARKERS
from didp.system import posix
from didp.system.temporary import remove

_READ_WHOLE_BYTES = 8 << 20
_LIBRARIES = (".so", ".dylib", ".node", ".wasm", ".jar")


class Mirror:
    """Undoes all that a run has done, so that no run depends on an earlier one.

    A build folder stays, since its tool compares it with the sources and rebuilds only that much.
    """

    def __init__(self, places: Places, builds: list[str]) -> None:
        self._places = places
        self._builds = tuple(f"{folder}/" for folder in builds)
        self._laid: dict[str, tuple[Entry, object]] = {}  # with its stamp, by path
        self._varying: set[str] = set()  # paths that have differed between versions
        self._untranslatable: set[str] = set()  # real files that were left out

    def vary(self, path: str) -> None:
        """Whenever this file is written, it is to be newer than anything that was built from it."""
        self._varying.add(path)

    def left_out(self) -> tuple[list[str], list[str]]:
        """The files that could not be translated, and the build folders that were not built."""
        files = sorted(self._untranslatable)
        unbuilt = []
        for build in self._builds:
            copies = [self._places.copy_of(file) for file in files if file.startswith(build)]
            if copies and not any(map(os.path.exists, copies)):
                unbuilt.append(build)
        return [file for file in files if not file.startswith(self._builds)], unbuilt

    def match(self, contents: Contents, folder: str) -> None:
        wanted = contents.folders[folder]
        is_right = set()
        for found in list(os.scandir(folder)):
            entry = wanted.get(found.name)
            if _is_build_folder(found, entry):
                is_right.add(found.name)
            elif entry is None or self._laid.get(found.path) != (entry, _stamp(found.path)):
                remove(found.path)
            else:
                is_right.add(found.name)
                if isinstance(entry, Folder):
                    self.match(contents, found.path)
        for name, entry in wanted.items():
            if name not in is_right and self._lay(entry, path := f"{folder}/{name}"):
                self._laid[path] = (entry, _stamp(path))
                if isinstance(entry, Folder):
                    self.match(contents, path)

    def _lay(self, entry: Entry, path: str) -> bool:
        """False if it is left out."""
        match entry:
            case Folder():
                os.mkdir(path, entry.mode | stat.S_IRWXU)
            case Link():
                os.symlink(entry.target, path)
            case Written():
                _write(path, entry.data, entry.mode)
            case Copied():
                return self._copy(entry, path)
        return True

    def _copy(self, file: Copied, path: str) -> bool:
        if file.source in self._untranslatable:
            return False
        try:
            descriptor = os.open(file.source, os.O_RDONLY)
        except (FileNotFoundError, PermissionError):
            return False
        try:
            is_copied = self._copy_from(descriptor, file, path)
        finally:
            os.close(descriptor)
        if not is_copied:
            self._untranslatable.add(file.source)
        return is_copied

    def _copy_from(self, descriptor: int, file: Copied, path: str) -> bool:
        size, mode = os.fstat(descriptor).st_size, stat.S_IMODE(file.facts.st_mode)
        if size <= _READ_WHOLE_BYTES:
            data = os.read(descriptor, size)
        else:
            data = cast(bytes, mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
        if self._places.is_named_in(data):
            if data.find(b"\0") < 0:
                data = self._places.translated(data, is_package="/node_modules/" in file.source)
            elif not self._is_needed_as_it_is(file.source):
                return False  # such as a database whose rows name the real uploads
        _write(path, data, mode, None if path in self._varying else file.facts)
        return True

    def _is_needed_as_it_is(self, binary: str) -> bool:
        """A program that can be built again is not: a compiled test would run the real code."""
        if binary.endswith(_LIBRARIES) or ".so." in os.path.basename(binary):
            return True
        return is_program(binary) and not binary.startswith(self._builds)


def _write(path: str, data: bytes, mode: int, times_of: os.stat_result | None = None) -> None:
    """A file object would cost three more system calls, for each of many thousand files."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        left = memoryview(data)
        while left:
            left = left[os.write(descriptor, left) :]
        if times_of:
            os.utime(descriptor, ns=(times_of.st_atime_ns, times_of.st_mtime_ns))
    finally:
        os.close(descriptor)


def _stamp(path: str) -> object:
    facts = os.lstat(path)
    return facts.st_mode if stat.S_ISDIR(facts.st_mode) else posix.change_stamp(facts)


def _is_build_folder(found: "os.DirEntry[str]", wanted: Entry | None) -> bool:
    is_ignored = wanted is None or (isinstance(wanted, Folder) and not wanted.holds_sources)
    if not is_ignored or not found.is_dir(follow_symlinks=False):
        return False
    return any(os.access(f"{found.path}/{name}", os.F_OK) for name in BUILD_MARKERS)
