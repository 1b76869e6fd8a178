"""Temporary folders that only the user can read, and that do not outlast even a killed didp."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from didp.system import posix

PREFIX = "didp-scratch-"
_THREADS, _WORTH_THREADS = 16, 100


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
    if stat.S_ISDIR(os.lstat(path).st_mode):
        _remove_folders([path])
    else:
        os.unlink(path)


def _remove_folders(folders: list[str]) -> None:
    """All of one depth together, so that there is enough work to share between threads."""
    entries: list[os.DirEntry[str]] = []
    for folder in folders:
        if os.lstat(folder).st_mode & stat.S_IRWXU != stat.S_IRWXU:
            posix.make_private(folder)
        entries += os.scandir(folder)
    if below := [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]:
        _remove_folders(below)
    _delete(os.unlink, [entry.path for entry in entries if not entry.is_dir(follow_symlinks=False)])
    _delete(os.rmdir, folders)


def _delete(delete: Callable[[str], None], paths: list[str]) -> None:
    """Some file systems wait for the disk with each deletion. Threads share those waits."""

    def delete_each(share: list[str]) -> None:
        for path in share:
            delete(path)

    if len(paths) < _WORTH_THREADS:
        delete_each(paths)
        return
    from concurrent.futures import ThreadPoolExecutor

    size = len(paths) // _THREADS + 1
    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(delete_each, (paths[at : at + size] for at in range(0, len(paths), size))))
