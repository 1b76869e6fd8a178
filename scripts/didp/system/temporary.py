"""Temporary folders that only the user can read, and that do not outlast even a killed didp."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from didp.system import posix

PREFIX = "didp-scratch-"
_THREADS, _FILES_FOR_A_THREAD = 16, 200


@contextmanager
def private_folder() -> Iterator[str]:
    """A new folder. Its lock tells `clear_leftovers` that it is still in use."""
    from tempfile import mkdtemp

    while True:
        folder = os.path.realpath(mkdtemp(prefix=PREFIX, dir=posix.temporary_home()))
        with suppress(FileNotFoundError):  # another command has cleared it before it was locked
            descriptor = posix.open_folder(folder)
            posix.lock(descriptor, exclusive=True)
            if os.path.isdir(folder):
                break
            os.close(descriptor)
    try:
        yield folder
    finally:
        with suppress(OSError):  # then the next command does it
            remove(folder)
        os.close(descriptor)


def clear_leftovers() -> None:
    """Remove the folders of commands that were killed."""
    with suppress(OSError):
        for name in os.listdir(home := posix.temporary_home()):
            if name.startswith(PREFIX):
                _remove_unless_locked(os.path.join(home, name))


def _remove_unless_locked(folder: str) -> None:
    with suppress(OSError):  # it is in use, or somebody else's
        descriptor = posix.open_folder(folder)
        try:
            posix.lock(descriptor, exclusive=True, wait=False)
            if posix.is_own(os.lstat(folder)):
                remove(folder)
        finally:
            os.close(descriptor)


def remove(path: str) -> None:
    """Delete a file or a whole folder, also one that was made read-only. No link is followed."""
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        os.unlink(path)
        return
    folders = [path]
    files: list[str] = []
    for folder in folders:  # the list grows, with each folder after its parent
        if os.lstat(folder).st_mode & stat.S_IRWXU != stat.S_IRWXU:
            posix.make_private(folder)
        for entry in list(os.scandir(folder)):
            (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.path)
    _unlink_all(files)
    for folder in reversed(folders):
        os.rmdir(folder)


def _unlink_all(files: list[str]) -> None:
    """Some file systems wait for the disk with each file. Threads share those waits."""
    if len(files) <= _FILES_FOR_A_THREAD:
        _unlink(files)
        return
    from concurrent.futures import ThreadPoolExecutor

    starts = range(0, len(files), _FILES_FOR_A_THREAD)
    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(_unlink, (files[at : at + _FILES_FOR_A_THREAD] for at in starts)))


def _unlink(files: list[str]) -> None:
    for file in files:
        os.unlink(file)
