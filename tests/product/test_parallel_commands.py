"""Many writers at once, and slow checks. Pipes keep the order, never a clock."""

import fcntl
import os
import signal

import pytest

from support.faults import fork, wait
from support.iteration import PLAN, SPEC, check_runs, reach
from support.repo import codes

WRITERS = 50
# Reports that it runs, then waits for a line. Its child holds `alive` open as long as it lives.
SLOW_CHECK = """\
echo run >> ../runs
grep -q BROKEN app.py && exit 1
sleep 600 > ../alive &
read line < ../go
"""


def at_once(repo, command):
    """Every process has begun, and stands at the lock, before the first one gets it."""
    reader, writer = os.pipe()
    gate = os.open(repo.root / ".didp", os.O_RDONLY)
    fcntl.flock(gate, fcntl.LOCK_EX)

    def work(number):
        real = fcntl.flock

        def announced(*arguments):
            fcntl.flock = real
            os.write(writer, b".")
            real(*arguments)

        fcntl.flock = announced
        return repo.run(*command(number)).status

    children = [fork(lambda number=number: work(number)) for number in range(WRITERS)]
    for _ in children:
        os.read(reader, 1)
    fcntl.flock(gate, fcntl.LOCK_UN)
    for descriptor in (gate, reader, writer):
        os.close(descriptor)
    return sorted(map(wait, children))


@pytest.mark.slow
def test_fifty_notes_are_all_kept(repo):
    reach(repo, "planning")
    assert at_once(repo, lambda n: ("note", "decision", f"note {n}")) == [0] * WRITERS
    notes = repo.state["handoff_notes"]["decisions"]
    assert sorted(notes) == sorted(f"note {n}" for n in range(WRITERS))
    assert [event["text"] for event in repo.events() if event["event"] == "note"] == notes


@pytest.mark.slow
def test_fifty_ideas_for_a_game_are_all_kept(repo):
    repo.ok("start", "--workflow", "game")
    assert at_once(repo, lambda n: ("note", "idea", f"idea {n}")) == [0] * WRITERS
    ideas = [line for line in repo.read("PROJECT.md").splitlines() if line.startswith("- [ ]")]
    assert sorted(ideas) == sorted(f"- [ ] idea {n}" for n in range(WRITERS))


@pytest.mark.slow
def test_one_of_fifty_starts_takes_effect(repo):
    assert at_once(repo, lambda n: ("start", f"Goal {n}")) == [0] + [1] * (WRITERS - 1)
    assert len(list(repo.root.glob("specs/ITER-*"))) == 1


@pytest.mark.slow
def test_one_of_fifty_advances_takes_effect_though_the_next_step_would_pass(repo):
    reach(repo, "planning")
    repo.write(repo.spec, SPEC)
    repo.write(repo.plan, PLAN)
    assert at_once(repo, lambda _: ("advance",)) == [0] + [1] * (WRITERS - 1)
    assert repo.ok("advance")["at"] == "spec_lock"


@pytest.fixture
def slow(repo):
    """A quick fix whose next `advance` runs the slow check."""
    for name in ("alive", "go"):
        os.mkfifo(repo.root.parent / name)
    repo.ok("start", "--workflow", "quick", "Fix")
    repo.write("check.sh", SLOW_CHECK)
    repo.ok("advance")
    return repo


def advance_in_background(repo):
    """Returns once the check runs. The pipe ends when the check's own child has."""
    child = fork(lambda: repo.run("advance").status)
    return child, (repo.root.parent / "alive").open()


def test_a_slow_check_blocks_neither_status_nor_a_note(slow):
    child, alive = advance_in_background(slow)
    with alive:
        assert slow.position() == ("resume", "verify", None)
        slow.ok("note", "risk", "Meanwhile")
        slow.write("../go", "\n")
        assert wait(child) == 0
    assert (slow.state["phase"]["name"], check_runs(slow)) == ("complete", 1)
    assert slow.state["handoff_notes"]["risks"] == ["Meanwhile"]


def test_a_pass_does_not_count_for_content_that_changed_while_it_ran(slow):
    child, alive = advance_in_background(slow)
    with alive:
        slow.write("app.py", "BROKEN\n")
        slow.write("../go", "\n")
        assert wait(child) == 1
    assert (slow.state["phase"]["name"], check_runs(slow)) == ("verify", 2)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_check_and_its_children_end_with_didp(slow, ending):
    child, alive = advance_in_background(slow)
    with alive:
        os.kill(child, ending)
        assert wait(child) in (-ending, 128 + ending)
        assert alive.read() == ""
    assert slow.position() == ("resume", "verify", None)


@pytest.mark.slow
def test_a_time_out_ends_the_checks_children(slow):
    slow.write(".didp/config.yaml", "checks:\n  test: {run: sh check.sh, timeout_seconds: 1}\n")
    descriptor = os.open(slow.root.parent / "alive", os.O_RDONLY | os.O_NONBLOCK)
    assert codes(slow.refused("advance")) == ["command_timeout"]
    os.set_blocking(descriptor, True)
    with open(descriptor) as alive:
        assert alive.read() == ""
