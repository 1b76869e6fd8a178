"""Run a project's command: no input, a time limit, and nothing left running afterwards."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from didp.system.git import outside_hook

_TAIL_BYTES = 1000
_TAIL_LINES = 20
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


@dataclass(frozen=True)
class Finished:
    status: int | None  # None: it ran out of time
    tail: str


def run_logged(
    command: str | Sequence[str],
    folder: Path,
    log: Path,
    timeout_seconds: float,
    label: str,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Run a shell line or an argument list, with all of its output in `log`."""
    log.parent.mkdir(parents=True, exist_ok=True)
    log.unlink(missing_ok=True)  # another process may still be writing to the last one
    with log.open("w+b") as output, _watchdog() as watch:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=outside_hook(os.environ if environment is None else environment),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            watch(process.pid)
            status = _wait(process, timeout_seconds, label)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output.seek(max(0, os.fstat(output.fileno()).st_size - _TAIL_BYTES))
        lines = _COLOURS.sub("", output.read().decode(errors="replace")).rstrip().splitlines()
    return Finished(status, "\n".join(lines[-_TAIL_LINES:]))


@contextmanager
def _watchdog() -> Iterator[Callable[[int], object]]:
    """A process that ends the group it is told of once its pipe closes, as after `kill -9`."""
    script = 'read group && { read nothing; kill -s KILL -- "-$group"; }'
    with subprocess.Popen(
        script,
        shell=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watchdog:
        assert watchdog.stdin
        pipe = watchdog.stdin.fileno()
        try:
            yield lambda group: os.write(pipe, b"%d\n" % group)
        finally:
            watchdog.kill()


def _wait(process: "subprocess.Popen[bytes]", timeout_seconds: float, label: str) -> int | None:
    began = time.monotonic()
    shown = False
    try:
        while (left := timeout_seconds - (time.monotonic() - began)) > 0:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(min(1, left))
            if shown := sys.stderr.isatty():
                progress = f"\r\x1b[KRunning {label}: {time.monotonic() - began:.0f} s"
                print(progress, end="", file=sys.stderr, flush=True)
        return None
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
