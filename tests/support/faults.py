"""Run didp in a forked process, and stop it at a chosen write."""

import errno
import gc
import os
import signal
import stat
import sys
import traceback

CRASHED = 99  # an exception got out of didp
_WRITES = {"open", "os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.chmod"}


def fork(work):
    """The process id of a child that exits with what `work` returns."""
    if child := os.fork():
        return child
    gc.disable()  # a collection would copy every page of the parent
    status = CRASHED
    try:
        status = work()
    except SystemExit as ending:
        status = ending.code
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def wait(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def at_each_write(root, visit):
    """Call `visit(fd)` before each write of this process, whoever makes it. For good.

    Python's audit events name them all but the sync. Caches are left out: they may be lost.
    """
    real_sync, staging = os.fsync, os.path.join(root, ".didp/cache/staging")

    def sync(descriptor):
        visit(descriptor)
        real_sync(descriptor)

    def audit(event, arguments):
        if event not in _WRITES or isinstance(arguments[0], int):
            return
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return
        if event in ("os.remove", "os.rmdir") and arguments[1] != -1:  # a name in an open folder
            if os.path.isdir(staging) and os.path.samestat(
                os.fstat(arguments[1]), os.stat(staging)
            ):
                visit(None)
            return
        path = os.path.join(root, os.fsdecode(arguments[0]))
        is_cache = "/.didp/cache" in path and "/staging" not in path
        if path.startswith(str(root)) and not is_cache:
            visit(None)

    os.fsync = sync
    sys.addaudithook(audit)


def kill_after_change_of(repo, command, path):
    """Kill didp at its first write after it has replaced or removed `path`."""

    def work():
        place = repo.root / path
        before = place.read_bytes()
        at_each_write(
            repo.root, lambda _: (place.exists() and place.read_bytes() == before) or kill()
        )
        return repo.run(*command).status

    assert wait(fork(work)) == -signal.SIGKILL


def count_writes(repo, command):
    def work():
        seen = []
        at_each_write(repo.root, seen.append)
        assert (ran := repo.run(*command)).status == 0, ran.text
        os.write(writer, b"%d" % len(seen))
        return 0

    reader, writer = os.pipe()
    with open(reader, "rb") as answer:
        status = wait(fork(work))
        os.close(writer)
        assert status == 0
        return int(answer.read())


class Saboteur:
    """Makes one write of a command go wrong. Create it in a forked process: its hook stays."""

    def __init__(self, repo):
        self.repo, self.writes_left, self.fault = repo, -1, None
        at_each_write(repo.root, self._visit)

    def run(self, command, point, fault):
        """0 if didp says that the change was made, and 1 if it says that it was not."""
        self.writes_left, self.fault = point, fault
        ran = self.repo.run(*command, "--json")
        self.writes_left = -1
        return 0 if "saved_unfinished" in ran.out else ran.status

    def _visit(self, descriptor):
        self.writes_left -= 1
        if self.writes_left != -1:
            return
        if descriptor and stat.S_ISREG((facts := os.fstat(descriptor)).st_mode):
            os.ftruncate(descriptor, facts.st_size // 2)  # the write got half way
        self.fault()


def run_until_killed(repo, command, point):
    return wait(fork(lambda: Saboteur(repo).run(command, point, kill)))
