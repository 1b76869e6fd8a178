"""The process that confines a command on Linux, judges its held calls, and ends what it leaves.

It starts once for each run, so it imports nothing of didp outside this package.
"""

import json
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from threading import Thread

from didp.proving.confinement import attributes, kernel, landlock, seccomp
from didp.proving.confinement.connections import Connections
from didp.proving.confinement.rules import Rules
from didp.proving.confinement.seccomp import HeldCall


def main() -> None:
    """The arguments are the rules as JSON, and then the command."""
    rules, command = Rules(*json.loads(sys.argv[1])), sys.argv[2:]
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")  # if wrong code eats all memory, it is what the kernel ends
    try:
        kernel.give_up_gaining_privileges()
        kernel.adopt_orphans()
        landlock.allow_writing_only_in(rules.writable)
        listener = seccomp.hold_calls()
    except OSError as error:
        sys.exit(f"the kernel refuses Landlock or seccomp ({error.strerror or error})")
    judge = partial(_is_allowed, rules, Connections(rules))
    Thread(target=seccomp.answer_calls, args=(listener, judge), daemon=True).start()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status = _run(command)
    finally:
        _end_descendants()
    os._exit(status)


def _is_allowed(rules: Rules, connections: Connections, call: HeldCall) -> bool:
    if call.name == "connect":
        return connections.is_allowed(call)
    if call.name == "listen":
        connections.note_server(call)
        return True
    return attributes.may_change(rules, call)


def _run(command: list[str]) -> int:
    ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
    child = os.posix_spawnp(command[0], command, os.environ, setsigdef=ignored_by_python)
    while True:
        ended, status = os.wait()  # orphans are reaped too
        if ended == child:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


def _end_descendants() -> None:
    """A server that one run has left would answer the next with the wrong code."""
    with suppress(ChildProcessError):  # none is left
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    os.kill(child, signal.SIGKILL)


def _children() -> list[int]:
    children = []
    for process in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError), open(f"/proc/{process}/stat", "rb") as facts:
            if int(facts.read().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(process))
    return children
