"""An acceptance item outlives its merge: later work has to keep it, or retire it openly."""

import os
import shutil

import pytest

from didp.engine.session import Request, read
from didp.promises.book import superseded_items
from didp.proving.checks import Checks
from support import positions
from support.iteration import application
from support.repo import Repo, codes, messages

pytestmark = pytest.mark.slow

FIRST = "ITER-1"
LIMIT, LOGGED, HELP, DOCKER = (f"{FIRST}/A{number}" for number in range(1, 5))
# Outside the test suite. It counts its runs outside the project.
SCRIPT = 'echo run >> ../promise_runs\ngrep -q 100 "$(cat settings_path)"\n'
SPEC = """\
# Rate limiting

## Goal
Nobody floods us.

## Acceptance
- A1 A client gets 100 requests a minute.
  - check: `sh limit.sh`
- A2 The *limit* is in the <settings>.
  - check: `sh limit.sh`
- A3 The help text reads well.
  - manual: needs an eye
- A4 It runs in a container.
  - check: `false`
"""
PLAN = """\
# Plan

## Analysis
Looked.

## Tasks
- T1 Do it
  - covers: {covers}
  - changes: {path}
"""
SECOND = """\
# Another

## Goal
More.

## Acceptance
- A1 A client gets 50 requests a minute.
  - check: `grep -q 50 settings.txt`
"""


def to_the_lock(repo, spec, covers="A1", path="settings.txt"):
    repo.write(repo.spec, spec)
    repo.ok("advance")
    repo.write(repo.plan, PLAN.format(covers=covers, path=path))
    return repo.ok("advance")


def to_testing(repo, path, text):
    repo.ok("advance")
    repo.write(path, text)
    repo.ok("task", "done", "T1")
    repo.ok("advance")


def build(folder):
    repo = application(folder / "project")
    repo.write(".didp/config.yaml", "checks:\n  test: 'true'\napprovals: []\n")
    repo.write("settings.txt", "none\n")
    repo.write("settings_path", "settings.txt")
    repo.write("limit.sh", SCRIPT)
    repo.commit()
    repo.git("switch", "-qc", "first")
    repo.ok("start", "Rate limiting", "--id", FIRST)
    to_the_lock(repo, SPEC, "A1, A2, A3, A4")
    to_testing(repo, "settings.txt", "100\n")
    repo.ok("approve", "--waive", "A4", "--reason", "no Docker here")
    for verb in ("approve", "advance", "advance"):
        repo.ok(verb)
    repo.commit()
    assert repo.ok("promises")["promises"] == []
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "first")


@pytest.fixture
def merged(tmp_path):
    positions.copy(positions.reached("promised", build) / "project", tmp_path / "project")
    (tmp_path / "promise_runs").write_text("")
    return Repo(tmp_path / "project")


def quick_fix(repo, path, text):
    repo.ok("start", "--workflow", "quick", "Tune it")
    repo.write(path, text)
    repo.ok("advance")


def proofs(found):
    return {row["id"]: row["proof"] for row in found["promises"]}


def test_they_are_listed_and_each_command_runs_once(merged):
    before = merged.contents()
    merged.write("specs/001-of-another-tool/spec.md", SECOND)
    found = merged.ok("promises", "--check")
    assert proofs(found) == {LIMIT: "holds", LOGGED: "holds", HELP: "attested", DOCKER: "attested"}
    assert merged.read("../promise_runs") == "run\n"
    first, *_, last = found["promises"]
    assert (first["text"], first["checks"], first["source"], last["waived"]) == (
        "A client gets 100 requests a minute.",
        ["sh limit.sh"],
        f"specs/{FIRST}/spec.md",
        "no Docker here",
    )
    assert before.items() <= merged.contents().items()

    merged.write("settings.txt", "50\n")
    merged.edit(f"specs/{FIRST}/spec.md", "sh limit.sh", "true")  # only the locked text counts
    assert proofs(merged.ok("promises"))[LIMIT] == "unchecked"
    assert codes(merged.refused("promises", "--check")) == ["promise_broken"] * 2
    page = merged.run("promises", "--markdown", "--check")
    assert (page.status, page.out.count("**Broken.**")) == (1, 2)
    assert (
        f"- `{LOGGED}` The \\*limit\\* is in the \\<settings\\>.\n  - check: `sh limit.sh`"
        in page.out
    )


def test_an_abandoned_iteration_promises_nothing_and_a_torn_journal_is_named(merged):
    merged.ok("start", "Fewer")
    to_the_lock(merged, SECOND + f"  - supersedes: {LIMIT}\n")
    merged.ok("advance")
    merged.ok("abandon", "--reason", "no")
    assert list(proofs(merged.ok("promises"))) == [LIMIT, LOGGED, HELP, DOCKER]
    merged.write(f"specs/{FIRST}/journal.jsonl", "{")
    assert codes(merged.refused("promises", "--check")) == ["promises_unreadable"]


def test_under_strict_testing_does_not_end_until_the_promise_is_retired(merged):
    notices = merged.ok("start", "Allow a client fewer requests")["notices"]
    assert [id for id in (LIMIT, LOGGED, HELP) if id in "".join(notices)] == [LIMIT]
    to_the_lock(merged, SECOND)
    to_testing(merged, "settings.txt", "50\n")
    problems = merged.refused("advance")
    assert codes(problems) == ["promise_broken"]
    assert f"{LIMIT}, {LOGGED}" in messages(problems)

    merged.ok("amend", "--reason", "the limit changes")
    merged.write(merged.spec, SECOND + "  - supersedes: A1\n")
    assert codes(merged.refused("approve")) == ["unknown_promise"]
    merged.write(merged.spec, SECOND + f"  - supersedes: {LIMIT}, {LOGGED}\n")
    merged.ok("approve")
    assert codes(merged.ok("advance")["problems"]) == ["promise_by_eye"]
    assert LIMIT in proofs(merged.ok("promises"))
    merged.ok("advance")
    merged.commit()
    second = f"{merged.state['iteration']['id']}/A1"
    assert list(proofs(merged.ok("promises", "--check"))) == [HELP, DOCKER, second]
    retired = superseded_items(read(Request(merged.root), Checks("none")), FIRST)
    assert {item: end.split()[0] for item, end in retired.items()} == {"A1": second, "A2": second}


def test_the_lock_says_what_its_approval_retires(merged):
    merged.ok("start", "Fewer")
    notices = to_the_lock(merged, SECOND + f"  - supersedes: {LIMIT}\n")["notices"]
    assert f"retires the promise {LIMIT}: A client gets 100" in "".join(notices)


def test_a_break_through_a_file_that_nothing_names_is_found_and_can_be_waived(merged):
    quick_fix(merged, "settings_path", "app.py")
    assert codes(merged.refused("advance")) == ["promise_broken"]
    merged.ok("approve", "--waive", LIMIT, "--reason", "for now")
    assert LOGGED in messages(merged.refused("advance"))
    merged.write("settings_path", "settings.txt\n")
    assert merged.ok("advance")["route"] == "continue"


def test_without_strict_a_break_is_said_and_stops_nothing(merged):
    merged.write(".didp/config.yaml", merged.read(".didp/config.yaml") + "strict: false\n")
    quick_fix(merged, "settings_path", "app.py")
    ran = merged.run("advance")
    assert ran.status == 0
    assert f"a promise is broken: {LIMIT}, {LOGGED}" in ran.out


def test_only_the_same_failure_from_before_excuses_the_work(merged):
    merged.write("settings.txt", "7\n")
    merged.commit()
    quick_fix(merged, "settings_path", "nowhere")
    assert codes(merged.refused("advance")) == ["promise_broken"]
    merged.write("settings_path", "settings.txt\n")
    assert codes(merged.ok("resume")["problems"]) == ["promise_broken_before"]
    merged.ok("advance")


def test_a_break_in_what_git_ignores_is_not_taken_for_an_old_one(merged):
    merged.write(".gitignore", "built/\n")
    merged.write("built/settings", "100\n")
    merged.write("settings_path", "built/settings")
    merged.commit()
    quick_fix(merged, "settings.txt", "50\n")
    merged.write("built/settings", "50\n")
    assert codes(merged.refused("advance")) == ["promise_broken"]


def test_a_renamed_test_gets_its_new_command_with_a_persons_yes(merged):
    assert codes(merged.refused("promises", "--set-check", LIMIT, "true")) == ["not_started"]
    quick_fix(merged, "rate.sh", SCRIPT)
    merged.delete("limit.sh")
    assert codes(merged.refused("promises", "--set-check", "A1", "true")) == ["unknown_promise"]
    for id in (LIMIT, LOGGED):
        merged.ok("promises", "--set-check", id, "sh rate.sh")
    assert codes(merged.refused("advance")) == ["approval_required"] * 2
    merged.ok("approve")
    merged.ok("advance")
    assert merged.ok("promises", "--check")["promises"][0]["checks"] == ["sh rate.sh"]


def test_status_knows_of_a_break_without_reading_the_records(merged, monkeypatch):
    quick_fix(merged, "settings_path", "app.py")
    merged.refused("advance")
    listed = []
    for name in ("listdir", "scandir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, real=real: listed.append(path) or real(path))
    assert "promise_broken" in codes(merged.ok("status")["problems"])
    shutil.rmtree(merged.root / ".didp/cache/promises")
    merged.ok("status")
    assert merged.root / "specs" not in listed
    merged.ok("promises")
    assert merged.root / "specs" in listed


def test_the_released_version_s_records_count(tmp_path):
    repo = Repo.install(tmp_path / "project", git=False)
    released = os.path.join(os.path.dirname(__file__), "../formats/released/1/iteration")
    shutil.copytree(released, repo.root, dirs_exist_ok=True)
    repo.write("notice.txt", "Welcome. See our hours.\n")
    for command in (["task", "done", "T2"], ["advance"], ["approve"], *[["advance"]] * 3):
        repo.ok(*command)
    assert list(proofs(repo.ok("promises", "--check")).values()) == ["holds", "attested"]
