"""All that didp needs of a POSIX system. A port to Windows replaces this module.

The launcher and the hooks import it, so at the top it imports only what Python has loaded anyway.
"""

import os
import sys

TYPE_CHECKING = False  # importing `typing` takes longer than a hook's own work
if TYPE_CHECKING:
    from typing import Any

COMMAND_NOT_FOUND = 127  # a shell's exit status
# Leaves a watcher in the command's process group, which ends the group once standard input closes.
_WATCHED = """exec 3<&0 <"$1"; shift
( (trap '' HUP INT TERM; read line <&3; kill 0; sleep 2; kill -s KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-"""


def require_posix() -> None:
    if sys.platform == "win32":
        sys.exit("didp needs a POSIX system. On Windows, run it in WSL.")


def platform_tag() -> str:
    """Equal where the same compiled packages work."""
    return f"{sys.implementation.cache_tag}{sys.abiflags}-{sys.platform}-{os.uname().machine}"


def cache_home() -> str:
    return os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")


def temporary_home() -> str:
    given = os.environ.get("TMPDIR", "")
    return given if os.path.isdir(given) else "/tmp"


def is_own(facts: os.stat_result) -> bool:
    return facts.st_uid == os.getuid()


def venv_python(venv: str) -> str:
    return os.path.join(venv, "bin", "python")


def has_display() -> bool:
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def relative(path: os.PathLike[str] | str, start: os.PathLike[str] | str = ".") -> str:
    """With forward slashes."""
    return os.path.relpath(path, start)


def change_stamp(facts: os.stat_result) -> list[int]:
    """Differs after a file has changed, even if its modification time was set back."""
    return [facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns]


def time_of_change(facts: os.stat_result) -> int:
    """In nanoseconds. Unlike the modification time, no program can set it back."""
    return facts.st_ctime_ns


def is_executable(path: os.PathLike[str] | str) -> bool:
    """As git sees it: a file that its owner may run."""
    return os.path.isfile(path) and bool(os.stat(path).st_mode & 0o100)


def make_executable(path: os.PathLike[str] | str) -> None:
    os.chmod(path, os.stat(path).st_mode | 0o111)


def make_private(folder: os.PathLike[str] | str) -> None:
    """Let only its owner list or enter the folder."""
    os.chmod(folder, 0o700)


def open_folder(folder: os.PathLike[str] | str) -> int:
    """A descriptor to lock or to sync."""
    return os.open(folder, os.O_RDONLY)


def lock(descriptor: int, *, exclusive: bool, wait: bool = True) -> None:
    """Held until it is closed, also in children. Without `wait`, may raise BlockingIOError."""
    import fcntl

    kind = fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH
    fcntl.flock(descriptor, kind if wait else kind | fcntl.LOCK_NB)


def quote(*words: str) -> str:
    """The words as a line for the shell."""
    import shlex

    return shlex.join(words)


def shell(line: str) -> list[str]:
    """Agents try their commands in bash, and where sh is dash it reads them differently."""
    import shutil

    return [shutil.which("bash") or "/bin/sh", "-c", line]


def watched(command: list[str], stdin: int) -> list[str]:
    """Reads the descriptor `stdin`. Start it in its own group, with a pipe as standard input.

    The group ends when that pipe closes, so it never outlives didp, even after `kill -9`.
    """
    return [*shell(_WATCHED), "sh", f"/dev/fd/{stdin}", *command]


def own_group() -> "dict[str, Any]":
    """Options for `Popen`: no terminal, and a group that `end_group` can end."""
    return {"start_new_session": True}


def end_group(leader: int, *, force: bool = True) -> None:
    import signal
    from contextlib import suppress

    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL if force else signal.SIGTERM)


def end_process(process: int) -> bool:
    """False for a process of another user, such as one that `sudo` has started."""
    import signal

    try:
        os.kill(process, signal.SIGKILL)
    except PermissionError:
        return False
    return True


def readable(pipes: list[int], seconds: float) -> list[int]:
    """Those that have data or have ended, as soon as there is one."""
    import select

    return select.select(pipes, [], [], seconds)[0]


def exit_on_termination() -> None:
    """Turn a request to end into SystemExit, so that clean-up code runs."""
    import signal

    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))


def restart() -> None:
    """Run the present command again, in place of this process."""
    os.execv(sys.executable, sys.orig_argv)
