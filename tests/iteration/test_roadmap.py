"""The roadmap's checkboxes: `start --next`, the offer, and the ticks."""

import pytest

from didp.iteration.roadmap.text import boxes, ticked
from support.branches import integrate, quick_fix, work_on
from support.iteration import reach
from support.repo import codes

PATH = "docs/roadmap.md"
ROADMAP = "# Roadmap\n\n- [x] Login\n- [ ] One\n- [ ] Two\n\n## Iterations\n"


def plan(repo, text=ROADMAP):
    repo.write(PATH, text)
    repo.commit("Plan")


def states(repo):
    return [item["state"] for item in repo.ok("roadmap")["items"]]


@pytest.mark.slow
def test_the_first_open_box_is_offered_taken_and_ticked_at_the_end(repo):
    plan(repo)
    repo.git("switch", "-qc", "one")
    assert repo.ok("resume")["next"].endswith("start --next")
    assert repo.ok("start", "--next")["goal"] == "One"
    work_on(repo, "One", "archive")
    assert "- [ ] One" in repo.read(PATH)
    repo.ok("advance")
    assert "- [x] One\n- [ ] Two" in repo.read(PATH)
    repo.ok("task", "reopen", "T1", "--reason", "Once more")
    assert "- [ ] One" in repo.read(PATH)

    work_on(repo, "One")
    repo.git("branch", "-f", "main")
    found = repo.ok("resume")
    assert (found["route"], '"Two"' in found["ask"]) == ("continue", True)
    assert repo.ok(*found["next"].split()[1:])["goal"] == "Two"
    repo.ok("abandon", "--reason", "Not now")
    assert states(repo) == ["done", "done", "open"]


def test_a_box_that_another_branch_has_taken_is_passed_over(repo):
    plan(repo)
    for name in ("One", "Two"):
        repo.git("switch", "-qc", name, "main")
        found = repo.ok("start", "--next")
        assert found["goal"] == name
        repo.commit()
    assert any("Passed over" in notice for notice in found["notices"])
    repo.git("switch", "-q", "main")
    assert states(repo) == ["done", "taken", "taken"]
    assert codes(repo.refused("start", "--next")) == ["roadmap_empty"]
    assert codes(repo.refused("start", "--next", "Three", status=2)) == ["usage"]


@pytest.mark.slow
def test_ticks_on_neighbouring_lines_both_survive_a_merge(repo):
    plan(repo)
    for name in ("One", "Two"):
        repo.git("switch", "-qc", name, "main")
        found = quick_fix(repo, name, f"{name}.py")
        assert ("start --next" in "".join(found["notices"])) == (name == "One")
    integrate(repo, "merge", "One")
    assert "- [x] Login\n- [x] One\n- [x] Two\n\n" in repo.read(PATH)
    assert repo.read(PATH).count("- [ITER-") == 2


def test_a_roadmap_that_cannot_be_read_stops_only_what_needs_it(repo):
    plan(repo, "- [ ] One\n\n```\nnever closed\n")
    assert codes(repo.ok("resume")["problems"]) == ["unclosed_fence"]
    assert codes(repo.refused("start", "--next")) == ["unclosed_fence"]
    assert quick_fix(repo, "Typo", "app.py")["route"] == "continue"


def test_the_last_iterations_entry_is_no_change_of_the_next_quick_fix(repo):
    reach(repo, "merge").commit()
    repo.ok("start", "--workflow", "quick", "Typo")
    repo.refused("advance")


@pytest.mark.parametrize(
    "line, title",
    [
        ("* [ ] **Dark** mode", "Dark mode"),
        ("1. [ ] Dark\n   mode", "Dark mode"),
        ("-[ ] `List<T>` and $HOME", "List<T> and $HOME"),
        ("- [] Dark mode", "Dark mode"),
        ("- \\[ \\] Dark mode", "Dark mode"),
        ("- Later\n  - [ ] [Dark mode](https://example.com/12)", "Dark mode"),
    ],
)
def test_a_box_is_read_and_ticked_as_people_type_it(line, title):
    text = f"```\n- [ ] Code\n```\n<!--\n- [ ] Hidden\n-->\n\n- [X] Old\n- [ ]\n\nNext:\n\n{line}\n"
    assert [box.title for box in boxes(text) if box.is_open] == [title]
    after = ticked(text, title)
    assert not any(box.is_open for box in boxes(after))
    assert "- [ ] Code" in after


def test_boxes_under_a_box_are_its_parts(repo):
    repo.write(PATH, "- [x] Login\n  - [ ] Its logo\n- [ ] Search\n  - [ ] Its index\n")
    assert [item["title"] for item in repo.ok("roadmap")["items"]] == ["Login", "Search"]
