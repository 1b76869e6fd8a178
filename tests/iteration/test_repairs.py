"""Repairs are bounded, across conversations and clones."""

import pytest

from support import positions
from support.iteration import application, do_second_task, limited_app, reach
from support.repo import Repo, codes


def fail_again(repo, attempt):
    repo.write("app.py", limited_app(f"BROKEN {attempt}"))
    return repo.ok("resume")


@pytest.fixture
def stuck(tmp_path):
    def build(folder):
        repo = reach(application(folder / "project"), "archive")
        for attempt in range(4):
            fail_again(repo, attempt)

    positions.copy(positions.reached("stuck", build), tmp_path)
    return Repo(tmp_path / "project")


@pytest.mark.slow
def test_two_failed_attempts_call_for_a_rebuild_and_the_third_for_a_person(repo, tmp_path):
    reach(repo, "archive")
    found = [fail_again(repo, attempt) for attempt in range(4)]
    assert [each["route"] for each in found] == ["repair", "repair", "repair", "wait"]
    openings = [each["instructions"].partition(":")[0] for each in found[:3]]
    assert openings == ["Repair", "Repair", "Implementation"]
    assert codes(found[3]["problems"])[0] == "repairs_used_up"
    repo.commit()
    assert repo.clone(tmp_path / "clone").position("resume") == ("wait", "testing", None)


@pytest.mark.slow
def test_asking_again_without_a_change_spends_nothing(repo):
    reach(repo, "archive")
    fail_again(repo, 0)
    before = repo.contents()
    for _ in range(4):
        assert repo.position("resume") == ("repair", "testing", None)
        repo.refused("advance")
    assert repo.contents() == before


@pytest.mark.slow
def test_a_refused_advance_spends_an_attempt(repo):
    reach(repo, "testing")
    for attempt in range(4):
        repo.write("app.py", limited_app(f"BROKEN {attempt}"))
        repo.refused("advance")
    assert repo.position() == ("wait", "testing", None)


@pytest.mark.slow
def test_a_pass_clears_the_count(stuck):
    do_second_task(stuck)
    assert stuck.position("resume") == ("resume", "archive", None)
    assert [fail_again(stuck, attempt)["route"] for attempt in range(3)] == ["repair"] * 3


@pytest.mark.slow
def test_an_approval_clears_the_count(stuck):
    stuck.ok("approve")
    assert stuck.position("resume") == ("repair", "testing", None)


@pytest.mark.slow
def test_a_red_task_spends_nothing(repo):
    reach(repo, "implementation")
    for attempt in range(5):
        repo.write("limiter.py", f"attempt = {attempt}\n")
        repo.refused("task", "done", "T1")
        assert repo.position("resume") == ("resume", "implementation", "T1")
