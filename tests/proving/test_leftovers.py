"""Nothing private stays readable or outlives its use, and a passing fault is not remembered."""

import os
import signal
import subprocess
import time

import pytest

from didp.proving.workspace.workspace import Workspace
from support.plain import changed
from support.proving import CHECK_DOUBLE, CODE, RIGHT, into_testing, locked, locked_copy, project
from support.surroundings import DIDP, sandbox

pytestmark = pytest.mark.slow
HONEST = {"calc.py": RIGHT, "check_double.py": CHECK_DOUBLE}
CHECK = "python3 -S check_double.py"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def copies(top, text):
    return [path for path in top.rglob("*") if path.is_file() and text in path.read_bytes()]


def others_can_read(path, top):
    folders = [folder for folder in path.parents if top in folder.parents]
    return path.stat().st_mode & 0o044 and all(each.stat().st_mode & 0o011 for each in folders)


def test_no_copy_of_a_private_file_is_readable_or_outlives_the_round(
    tmp_path, scratch, monkeypatch
):
    repo, seen, run = project(tmp_path / "project"), set(), Workspace.run
    (secret := repo.root / "token.txt").touch(0o600)
    secret.write_text("open sesame")

    def looking(*arguments):
        for path in [] if seen else copies(tmp_path, b"open sesame"):
            assert not others_can_read(path, tmp_path), path
            seen.add(path)
        return run(*arguments)

    monkeypatch.setattr(Workspace, "run", looking)
    repo.edit(".didp/config.yaml", "strict: true", "strict: true\nmutants: {most: 0}")
    into_testing(locked(repo), HONEST)
    for _ in range(2):
        repo.ok("advance")
    repo.commit()
    assert repo.position("resume") == ("continue", None, None)
    assert len(seen) == 3  # the file, what `start` has kept, and the workspace's
    assert copies(tmp_path, b"open sesame") == [secret]


def test_the_next_command_clears_what_a_kill_has_left(tmp_path, scratch):
    repo = changed(tmp_path / "project", {"calc.py": CODE}, HONEST)
    with subprocess.Popen(
        [*DIDP, "prove", "--check", "touch began; sleep 60"], cwd=repo.root
    ) as didp:
        while not list(scratch.rglob("began")):
            assert didp.poll() is None
            time.sleep(0.2)
        repo.run("status")
        assert list(scratch.rglob("began"))  # it is in use
        didp.send_signal(signal.SIGKILL)
    assert os.listdir(scratch)
    repo.run("status")
    assert os.listdir(scratch) == []


@pytest.mark.parametrize(
    "megabytes", [0, 1, 20], ids=["for nothing", "not for the copy", "not for the check"]
)
def test_too_little_room_is_not_remembered(tmp_path, scratch, megabytes):
    repo = changed(tmp_path / "project", {"calc.py": CODE, "data": "." * (2 << 20)}, HONEST)
    repo.write("check_double.py", "open('large', 'wb').write(bytes(25 << 20))\n" + CHECK_DOUBLE)
    size, room = 64 << 20, megabytes << 20
    small = sandbox("--dev-bind", "/", "/", "--size", str(size), "--tmpfs", scratch)
    fill = f'head -c {size - room} /dev/zero >"$TMPDIR/filler"'
    script = f'{fill}; "$@"; echo "ended: $?"; rm "$TMPDIR/filler"; "$@"'
    prove = [*DIDP, "prove", "--mutants", "0", "--check", CHECK]
    done = subprocess.run(
        [*small, "sh", "-c", script, "sh", *prove],
        cwd=repo.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    full, _, freed = done.stdout.partition("ended: ")
    assert "Free some space there" in full and "Traceback" not in full, done.stdout
    assert done.returncode == 0 and "fails without the work" in freed, done.stdout


def test_one_workspace_serves_a_whole_command(tmp_path, scratch, monkeypatch):
    repo, used, run = into_testing(locked_copy(tmp_path / "project"), HONEST), [], Workspace.run
    repo.edit("test_calc.py", "2), 3", "3), 4")  # so that the old tests are replayed too

    def noting(workspace, *arguments):
        used.append(workspace)
        return run(workspace, *arguments)

    monkeypatch.setattr(Workspace, "run", noting)
    repo.run("advance")
    assert len(used) > 5 and len(set(used)) == 1
    assert os.listdir(scratch) == []
