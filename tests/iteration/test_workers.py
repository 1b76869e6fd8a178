"""Tasks in their order and side by side, and a quick fix beside other work."""

import pytest

from support import positions
from support.branches import integrate, quick_fix
from support.iteration import PLAN, application, reach
from support.repo import Repo, codes, messages


def plan_with(**after):
    tasks = (
        f"- {id} Write part {id}\n  - covers: A1\n  - creates: {id}.py\n"
        + (f"  - {after[id]}\n" if id in after else "")
        for id in ("T1", "T2", "T3", "T4")
    )
    return PLAN.split("- T1")[0] + "".join(tasks)


@pytest.fixture
def locked(tmp_path):
    """T1 comes last, and the other three can start."""

    def build(folder):
        plan = plan_with(T1="depends on: T2, T3 and T4")
        reach(application(folder / "project"), "implementation", plan=plan).commit()

    positions.copy(positions.reached("ordered tasks", build) / "project", tmp_path / "project")
    return Repo(tmp_path / "project")


def test_a_task_waits_for_those_before_it(locked):
    found = locked.ok("resume")
    assert (found["task"], found["ready"]) == ("T2", ["T2", "T3", "T4"])
    locked.write("T1.py", "pass\n")
    assert codes(locked.refused("task", "done", "T1")) == ["task_waits"]
    assert codes(locked.refused("resume", "--task", "T1")) == ["task_waits"]
    assert codes(locked.refused("resume", "--task", "T9")) == ["unknown_task"]
    assert locked.ok("task", "drop", "T2", "--reason", "Not needed")["ready"] == ["T3", "T4"]


@pytest.mark.parametrize(
    "after, cause",
    [
        (
            {"T1": "after: T2", "T2": "after: T3", "T3": "after: T1"},
            "T1 after T2 after T3 after T1",
        ),
        ({"T2": "after: T2"}, "T2 after T2"),
        ({"T2": "after: T7"}, "T2 comes after T7, which the plan does not have"),
    ],
)
def test_a_circle_or_an_unknown_id_is_refused_before_a_person_is_asked(repo, after, cause):
    reach(repo, "spec_lock").write(repo.plan, plan_with(**after))
    assert cause in messages(repo.refused("advance"))
    repo.refused("approve")


@pytest.mark.slow
def test_three_workers_each_take_a_task_and_their_merge_adds_up(locked, tmp_path):
    for task in ("T2", "T3", "T4"):
        locked.git("worktree", "add", "-q", f"../{task}")
        worker = Repo(tmp_path / task)
        said = worker.run("resume", "--task", task).out
        assert f"**Next Step:** {task} " in said
        assert said.rstrip().endswith(f"task done {task}")
        worker.write(f"{task}.py", "pass\n")
        worker.ok("task", "done", task)
        worker.commit()
    for task in ("T2", "T3", "T4"):
        integrate(locked, "merge", task)
    said = locked.run("resume").out
    assert "**Tasks:** 3 of 4 done; now T1 " in said
    assert "**Next Step:** T1 " in said


def test_a_finished_quick_fix_prints_how_to_begin_the_next(repo):
    command = quick_fix(repo, "Fix the typo", "app.py")["next"]
    assert repo.ok(*command.replace("'<goal>'", "More").split()[1:])["workflow"] == "quick"


def test_a_quick_fix_in_mid_iteration_is_sent_to_a_branch_of_its_own(repo):
    said = reach(repo, "implementation").run("resume", "--workflow", "quick").out
    assert "git worktree add -b <new> ../<new> main" in said
    assert "task done" not in said
    assert said.splitlines()[-1].startswith("Next (person): ")
