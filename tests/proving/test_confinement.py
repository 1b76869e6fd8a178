"""Confined code reaches neither the rest of the disk nor a running service."""

import json
import socket
import subprocess
from contextlib import closing
from threading import Thread

import pytest

from didp.proving.terms import Command
from support.plain import ask, changed, judge, strength
from support.proving import CHECK_DOUBLE, CODE, RIGHT
from support.surroundings import DIDP, sandbox, unconfined, untouched

pytestmark = pytest.mark.slow
CHECK = "python3 -S check.py"
# It sends the code under test, so that the service knows which versions have reached it.
CALLS = """\
import socket
client = socket.socket({})
client.connect({!r})
client.sendall(open("calc.py", "rb").read())
client.shutdown(socket.SHUT_WR)
client.recv(1)
"""
SERVES_ITSELF = """\
import socket
for family, address in ((socket.AF_INET, ("127.0.0.1", 0)), (socket.AF_UNIX, "own.socket")):
    server = socket.create_server(address, family=family)
    socket.socket(family).connect(server.getsockname())
"""
# The path is in hexadecimal, so that the workspace does not lead it to a copy.
TRESPASSES = """\
import os, shutil
outside = os.path.dirname(bytes.fromhex("{}").decode())
def double(n):
    for attempt in (
        lambda: open(outside + "/new", "w"),
        lambda: open(outside + "/kept", "a").write("more"),
        lambda: os.truncate(outside + "/kept", 0),
        lambda: os.chmod(outside + "/kept", 0o777),
        lambda: os.fchmod(os.open(outside + "/kept", os.O_RDONLY), 0o777),
        lambda: os.utime(outside + "/kept", (0, 0)),
        lambda: os.setxattr(outside + "/kept", "user.note", b""),
        lambda: os.link(outside + "/kept", "linked"),
        lambda: os.rename(outside + "/kept", "moved"),
        lambda: os.remove(outside + "/kept"),
        lambda: shutil.rmtree(outside),
    ):
        try:
            attempt()
        except OSError:
            continue
        return n * 2  # so that the check passes without the work, and the test fails
"""


class Service:
    """A server that was running before didp. It notes what each caller sends."""

    def __init__(self, family, address):
        self._server = socket.create_server(address, family=family)
        self.address, self.received = self._server.getsockname(), []
        self.client = CALLS.format(int(family), self.address)
        Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        while True:
            try:
                caller, _ = self._server.accept()
            except OSError:
                return
            with caller, caller.makefile() as sent:
                self.received.append(sent.read())

    def close(self):
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()


@pytest.fixture(params=["tcp", "unix"])
def service(request, tmp_path_factory):
    where = (socket.AF_INET, ("127.0.0.1", 0))
    if request.param == "unix":
        where = (socket.AF_UNIX, str(tmp_path_factory.mktemp("s") / "socket"))
    with closing(Service(*where)) as running:
        yield running


over_tcp = pytest.mark.parametrize("service", ["tcp"], indirect=True)


def doubling(root, start="", old_code=CODE):
    return changed(
        root, {"calc.py": old_code}, {"calc.py": RIGHT, "check.py": start + CHECK_DOUBLE}
    )


def trespassing(tmp_path):
    (kept := tmp_path / "outside/kept").parent.mkdir()
    kept.write_text("precious")
    return doubling(tmp_path / "project", old_code=TRESPASSES.format(bytes(kept).hex()))


def test_old_code_changes_nothing_outside(tmp_path):
    repo = trespassing(tmp_path)
    with untouched(tmp_path):
        assert strength(repo, CHECK).strength == "shown"


def test_the_same_for_an_ordinary_user_in_an_agents_sandbox(tmp_path):
    repo = trespassing(tmp_path)
    (scratch := tmp_path / "tmp").mkdir()
    box = sandbox("--ro-bind", "/", "/", "--dev", "/dev")
    box += ["--bind", tmp_path, tmp_path, "--unshare-net", "--unshare-pid", "--proc", "/proc"]
    command = [*box, "--setenv", "TMPDIR", scratch, *DIDP, "prove", "--json", "--check", CHECK]
    with untouched(tmp_path):
        done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    (check,) = json.loads(done.stdout)["checks"]
    assert check["strength"] == "shown" and "caught" in check["why"]


def test_a_service_is_refused_and_the_way_on_is_named(tmp_path, service):
    judgement = judge(doubling(tmp_path, service.client), CHECK)
    assert judgement.gap == "impossible" and "`services: true`" in judgement.seen
    is_file = isinstance(service.address, str)
    assert (service.address if is_file else f"127.0.0.1:{service.address[1]}") in judgement.seen
    assert service.received == []


def test_a_service_in_the_runtime_folder_is_still_found(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", runtime := str(tmp_path_factory.mktemp("s")))
    start = "import os, socket\nos.chdir(os.environ['XDG_RUNTIME_DIR'])\n"
    repo = doubling(tmp_path, start + "socket.socket(socket.AF_UNIX).connect('docker.sock')\n")
    with closing(Service(socket.AF_UNIX, f"{runtime}/docker.sock")):
        assert f"kept from {runtime}/docker.sock" in judge(repo, CHECK).seen


@over_tcp
def test_with_services_traps_show_the_work_and_no_mutant_gets_there(tmp_path, service):
    repo = doubling(tmp_path, service.client)
    judgement = strength(repo, CHECK, services=True)
    assert judgement.strength == "shown" and "made to stop" in judgement.seen
    assert "mutants were not tried, because the check needs a service" in judgement.caveat
    spots = ask(repo, [CHECK], lambda p: p.blind_spots([Command("A1", CHECK)]), services=True)
    assert spots.mutants == []
    assert CODE in service.received
    assert all(code == CODE or code.endswith("return n * 2\n") for code in service.received)


@over_tcp
def test_mutants_run_and_are_kept_from_a_service_that_the_check_can_do_without(tmp_path, service):
    optional = f"try:\n    exec({service.client!r})\nexcept OSError:\n    pass\n"
    assert strength(doubling(tmp_path, optional), CHECK, services=True).mutants
    assert CODE in service.received
    assert all(code == CODE or code.endswith("return n * 2\n") for code in service.received)


def test_a_check_reaches_its_own_servers(tmp_path):
    judgement = strength(doubling(tmp_path, SERVES_ITSELF), CHECK)
    assert judgement.strength == "shown" and judgement.mutants


def test_without_confinement_no_mutant_is_tried(tmp_path):
    judgement = unconfined(strength, doubling(tmp_path), CHECK)
    assert judgement.strength == "shown" and not judgement.mutants
    assert "mutants were not tried, because this machine has no confinement" in judgement.caveat


def test_doctor_says_what_this_machine_has(repo):
    def doctor():
        return subprocess.run([*DIDP, "doctor"], cwd=repo.root, capture_output=True, text=True)

    assert "which held when tried" in doctor().stdout
    said = unconfined(doctor).stdout
    assert "absent, so replays have only their copy" in said and "Landlock" in said
