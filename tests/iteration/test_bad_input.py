"""Bad input gets the file, the line, the cause and a fix, and changes nothing."""

import pytest

from support.iteration import reach
from support.repo import codes

STATE, CONFIG = "iteration_state.yaml", ".didp/config.yaml"


def line_of(repo, path, text):
    return next(n for n, line in enumerate(repo.read(path).splitlines(), 1) if text in line)


@pytest.mark.parametrize(
    ("path", "old", "new", "status", "cause", "fix"),
    [
        (STATE, "name: planning", "name: planing", 3, "unknown phase `planing`", "`planning`"),
        (STATE, "goal: Rate limiting", "goal: Rate: limiting", 3, "not valid YAML", "quotes"),
        (STATE, "auto_advance: true", "auto_advance: maybe", 3, "auto_advance", "recover"),
        (CONFIG, "checks:", "cheks:", 1, "unknown key `cheks`", "`checks`"),
        (CONFIG, "test: sh check.sh", "test: {run: x, timout_seconds: 5}", 1, "timout", "timeout"),
        (CONFIG, "[spec_lock]", "[speclock]", 1, "unknown phase `speclock`", "`spec_lock`"),
    ],
)
def test_a_mistake_in_a_file(repo, path, old, new, status, cause, fix):
    reach(repo, "planning").edit(path, old, new)
    before = repo.contents()
    for command in (["advance"], ["note", "risk", "x"], ["validate"]):
        (problem,) = repo.refused(*command, status=status)
        assert problem["message"].startswith(f"{path}:{line_of(repo, path, new)}: ")
        assert cause in problem["message"]
        assert fix in problem["fix"]
    assert repo.contents() == before


def test_an_unknown_task(repo):
    before = reach(repo, "implementation").contents()
    (problem,) = repo.refused("task", "done", "T9")
    assert (problem["file"], problem["line"]) == (repo.plan, line_of(repo, repo.plan, "T1"))
    assert "T1, T2" in problem["message"]
    assert repo.contents() == before


def test_an_unknown_task_in_the_state_is_named_and_not_counted(repo):
    reach(repo, "implementation").edit(STATE, "completed_tasks: []", "completed_tasks: [T9]")
    found = repo.ok("status")
    assert found["task"] == "T1"
    assert [(p["code"], p["line"]) for p in found["problems"]] == [
        ("unknown_task", line_of(repo, STATE, "T9"))
    ]


def test_a_missing_spec(repo):
    reach(repo, "planning").delete(repo.spec)
    before = repo.contents()
    (problem,) = repo.refused("advance")
    assert (problem["code"], problem["file"]) == ("file_missing", repo.spec)
    assert repo.contents() == before
    repo.ok("resume")
    assert "## Goal" in repo.read(repo.spec)


@pytest.mark.parametrize(
    "command",
    [
        ["advnce"],
        ["start"],
        ["start", "  "],
        ["abandon"],
        ["task", "drop", "T1"],
        ["approve", "--waive", "test"],
        ["status", "--jsn"],
    ],
    ids=" ".join,
)
def test_wrong_usage(repo, command):
    before = repo.contents()
    assert repo.refused(*command, status=2)[0]["fix"]
    assert repo.contents() == before


def test_a_second_start_is_refused(repo):
    before = reach(repo, "planning").contents()
    assert codes(repo.refused("start", "Dark mode")) == ["under_way"]
    assert repo.contents() == before


def test_outside_a_project(repo):
    assert codes(repo.refused("status", cwd="..")) == ["no_project"]


def test_a_spec_that_cannot_be_read_still_has_a_route(repo):
    reach(repo, "planning").write(repo.spec, "# Spec\n## Goal\n```\nnever closed\n")
    assert repo.position("resume") == ("resume", "planning", None)
    (problem,) = repo.refused("advance")
    assert (problem["code"], problem["line"]) == ("unclosed_fence", 3)
