"""Branches that conflict in didp's files, with `didp recover` and with the merge driver."""

import pytest

from support.branches import assert_recorded, integrate, try_git, work_on
from support.interview import interview
from support.iteration import application
from support.repo import Repo


@pytest.fixture(params=["recover", pytest.param("driver", marks=pytest.mark.slow)])
def project(request, tmp_path):
    """With the driver, only git goes through the launcher."""
    driven = request.param == "driver"
    repo = Repo(application(tmp_path / "project", launcher=driven).root)
    if driven:
        repo.ok("setup", "git")
        repo.commit()
    repo.driven = driven
    return repo


def branch(repo, name):
    repo.git("switch", "-qc", name, "main")


@pytest.mark.slow
def test_two_finished_iterations_both_survive_their_merges(project):
    ids = []
    for goal in ("One", "Two"):
        branch(project, goal)
        ids.append(work_on(project, goal))
    project.git("switch", "-q", "main")
    project.git("merge", "One")
    assert integrate(project, "merge", "Two") == (0 if project.driven else 1)
    assert_recorded(project, *ids)
    assert project.ok("validate", "--fresh")["route"] == "continue"


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["rebase", "merge"])
def test_this_branchs_iteration_goes_on(project, verb):
    branch(project, "mine")
    work_on(project, "Mine", "analysis")
    mine = work_on(project, "Mine", "implementation")
    state = project.state
    project.git("switch", "-q", "main")
    theirs = work_on(project, "Theirs")
    project.git("switch", "-q", "mine")
    assert bool(integrate(project, verb, "main")) != project.driven
    assert project.state == state
    assert project.position("resume") == ("resume", "implementation", "T1")
    work_on(project, "Mine")
    assert_recorded(project, mine, theirs)


@pytest.mark.slow
def test_one_iteration_on_two_branches_keeps_the_notes_of_both(project):
    work_on(project, "Shared", "analysis")
    for name in ("left", "right"):
        branch(project, name)
        project.ok("note", "decision", name)
        project.commit()
    work_on(project, "Shared", "implementation")
    project.git("switch", "-q", "left")
    integrate(project, "merge", "right")
    assert sorted(project.state["handoff_notes"]["decisions"]) == ["left", "right"]
    assert {"left", "right"} <= {event.get("text") for event in project.events()}
    assert project.position("resume") == ("resume", "implementation", "T1")


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["rebase", "merge"])
def test_the_same_goal_on_the_same_day_gives_two_records(project, verb):
    branch(project, "mine")
    work_on(project, "Same", "analysis", "mine.py")
    id = work_on(project, "Same", "implementation", "mine.py")
    project.git("switch", "-q", "main")
    assert work_on(project, "Same", file="theirs.py") == id
    project.git("switch", "-q", "mine")
    assert integrate(project, verb, "main") == 1
    assert project.position("resume") == ("resume", "implementation", "T1")
    work_on(project, "Same", file="mine.py")
    assert_recorded(project, id, f"{id}-2")
    assert "theirs.py" in project.read(f"specs/{id}-2/implementation_plan.md")


def test_a_games_answers_and_ideas_from_both_branches_survive(project):
    interview(project).commit()
    for name, key in (("left", "win"), ("right", "turns")):
        branch(project, name)
        project.ok("note", "idea", f"{name} idea")
        project.ok("answer", key, name)
        project.commit()
    assert integrate(project, "merge", "left") == (0 if project.driven else 1)
    answers = project.ok("status")["answers"]
    assert (answers["win"], answers["turns"]) == ("left", "right")
    assert all(f"{name} idea" in project.read("PROJECT.md") for name in ("left", "right"))


@pytest.mark.slow
def test_markers_that_were_committed_are_resolved_too(repo):
    branch(repo, "mine")
    work_on(repo, "Mine", "analysis")
    state = repo.state
    repo.git("switch", "-q", "main")
    work_on(repo, "Theirs")
    repo.git("switch", "-q", "mine")
    assert not try_git(repo, "merge", "main")
    repo.commit()
    repo.ok("recover")
    assert repo.state == state
    assert "<<<<<<<" not in repo.read("docs/roadmap.md")


def test_conflicts_in_other_files_are_named_and_left_alone(repo):
    strangers = ["STATE.md", "app.py", "specs/api/archive.md", "specs/api/journal.jsonl"]
    for name in ("left", "right"):
        branch(repo, name)
        for path in strangers:
            repo.write(path, f"{name}\n")
        work_on(repo, name, "analysis")
    assert not try_git(repo, "merge", "left")
    assert repo.ok("recover")["unresolved"] == strangers
    assert all("<<<<<<<" in repo.read(path) for path in strangers)


@pytest.mark.slow
def test_three_clones_overlap_against_one_remote(repo, tmp_path):
    remote = Repo(repo.clone(tmp_path / "remote.git", "--bare").root)
    a, b, c = clones = [remote.clone(tmp_path / name) for name in "abc"]
    for clone in clones:
        branch(clone, "work")
        work_on(clone, clone.root.name, "implementation")
    ids = [work_on(a, "a")]
    a.git("push", "-q", "origin", "work:main")

    b.git("fetch", "-q")
    integrate(b, "rebase", "origin/main")
    ids += [work_on(b, "b"), work_on(c, "c")]
    b.git("push", "-q", "origin", "work:main")

    c.git("switch", "-q", "main")
    c.git("pull", "-q", "--ff-only")
    assert integrate(c, "merge", "--squash", "work") == 1
    c.git("commit", "-qm", "Squashed")
    c.git("push", "-q")

    main = remote.clone(tmp_path / "check")
    assert_recorded(main, *ids)
    assert main.ok("validate", "--fresh")["route"] == "continue"
    assert main.ok("start", "Next")["at"] == "planning"
