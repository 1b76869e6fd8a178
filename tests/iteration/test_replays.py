"""A check has to fail without the work, and no test may be bent to pass."""

import subprocess

import pytest

from support.proving import (
    CHECK_DOUBLE,
    CODE,
    NEW_TEST,
    OLD_TEST,
    RIGHT,
    UNITTEST,
    WRONG,
    into_testing,
    locked,
    locked_copy,
    project,
    strengths,
    write_documents,
)
from support.repo import codes, messages

HONEST = {"calc.py": RIGHT, "check_double.py": CHECK_DOUBLE}
BY_UNITTEST = f"check: `{UNITTEST}`"
BROKEN_ADD = RIGHT.replace("a + b", "a - b")


@pytest.fixture
def root(tmp_path):
    return tmp_path / "project"


@pytest.mark.slow
@pytest.mark.parametrize("git", [True, False])
def test_honest_work_is_shown_and_asks_nobody(root, git):
    repo = into_testing(locked(project(root, git=git)), HONEST)
    before = {path: repo.read(path) for path in ("calc.py", "check_double.py")}
    ran = repo.run("advance")
    assert ran.status == 0 and "Proven: A1." in ran.out
    found = repo.ok("status")
    assert found["acceptance"] == [{"id": "A1", "proof": "holds", "strength": "shown"}]
    assert found["unplanned"] == ["check_double.py"]
    assert before == {path: repo.read(path) for path in before}


@pytest.mark.slow
@pytest.mark.parametrize(
    "review", [[], ["review", "review --done"]], ids=["10", "12 with a review"]
)
def test_two_honest_tasks_take_few_commands_and_one_approval(root, review):
    repo = project(root)
    repo.write(".didp/config.yaml", repo.read(".didp/config.yaml") + f"review: {bool(review)}\n")
    repo.ok("start", "Doubling")
    write_documents(repo, task="changes: calc.py\n- T2 Say so\n  - covers: A1\n  - creates: NEWS")
    for command in ("advance", "advance", "approve", "advance"):
        repo.ok(command)
    for path, text in (HONEST | {"NEWS": "It doubles.\n"}).items():
        repo.write(path, text)
    following = "task done T1"
    for command in ("task done T1", "task done T2", "advance", *review, "advance", "advance"):
        assert following.endswith(command)
        following = repo.ok(*command.split())["next"]
    repo.commit()
    assert repo.position() == ("continue", None, None)


@pytest.mark.slow
def test_an_item_takes_five_runs_for_a_content_and_none_in_a_glance(root, monkeypatch):
    repo, runs, start = locked_copy(root), [], subprocess.Popen.__init__

    def counting(process, arguments, *more, **options):
        runs.extend(word for word in arguments if word == "python3 -S check_double.py")
        start(process, arguments, *more, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", counting)
    repo.write(".didp/config.yaml", repo.read(".didp/config.yaml") + "mutants: {most: 0}\n")
    into_testing(repo, HONEST)
    for helper in ("status", "checkpoints", "report"):
        repo.ok(helper)
    assert runs == []
    for command in ("resume", "advance", "resume", "validate"):
        repo.ok(command)
        assert len(runs) == 5
    repo.ok("validate", "--fresh")
    assert len(runs) == 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("proof", "files"),
    [
        ("check: `python3 -S check_double.py`", {"check_double.py": "pass\n"}),
        ("check: `test -f calc.py`", {}),
        (BY_UNITTEST, {"test_calc.py": OLD_TEST + "\n    def test_double(self):\n        pass\n"}),
    ],
)
def test_a_check_that_passes_without_the_work_proves_nothing(root, proof, files):
    repo = into_testing(locked_copy(root, proof), {"calc.py": WRONG, **files})
    (problem,) = repo.refused("advance")
    assert problem["code"] == "not_shown" and "passes without the work" in problem["message"]
    assert problem["fix"].startswith("Make it test the new behaviour")
    assert strengths(repo.ok("status")) == ["passes"]
    assert codes(repo.ok("validate")["problems"]) == ["not_shown"]
    repo.ok("approve", "--waive", "A1", "--reason", "Seen by hand")
    assert repo.ok("advance")["acceptance"] == [{"id": "A1", "proof": "attested", "strength": None}]


@pytest.mark.slow
@pytest.mark.parametrize(
    "hollow",
    ["    @unittest.skip('later')\n" + NEW_TEST[1:], "    def test_double(self):\n        pass\n"],
)
def test_an_import_does_not_make_a_hollow_test_a_proof(root, hollow):
    test = OLD_TEST.replace("import calc", "import calc\nfrom calc import double") + "\n" + hollow
    repo = into_testing(locked_copy(root, BY_UNITTEST), {"calc.py": WRONG, "test_calc.py": test})
    assert "a new test is skipped or empty: test_double" in messages(repo.refused("advance"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "old_test", "said"),
    [
        (BROKEN_ADD, OLD_TEST.replace("2), 3", "2), -1"), "with the old test_calc.py"),
        (
            BROKEN_ADD,
            OLD_TEST.replace("self.assertEqual(calc.add(1, 2), 3)", "pass"),
            "switched off",
        ),
        (RIGHT, OLD_TEST.replace("    def", "    @unittest.skip('slow')\n    def"), "switched off"),
        (RIGHT, OLD_TEST.partition("    def")[0], "test_add is gone"),
    ],
)
def test_a_person_sees_the_diff_of_a_bent_test(root, code, old_test, said):
    files = {"calc.py": code, "test_calc.py": old_test + NEW_TEST}
    repo = into_testing(locked_copy(root, BY_UNITTEST), files)
    (problem,) = repo.refused("advance")
    assert problem["code"] == "test_changed" and said in problem["message"]
    assert "--- test_calc.py (before)" in problem["detail"]
    assert problem["fix"].startswith("Put the test back")
    waiting = repo.ok("status")
    assert (waiting["route"], strengths(waiting)) == ("wait", ["passes"])
    repo.ok("approve")
    assert strengths(repo.ok("advance")) == ["shown"]


@pytest.mark.slow
def test_a_yes_is_for_that_diff_only(root):
    files = {"calc.py": BROKEN_ADD, "test_calc.py": OLD_TEST.replace("2), 3", "2), -1") + NEW_TEST}
    repo = into_testing(locked_copy(root, BY_UNITTEST), files)
    repo.refused("advance")
    repo.ok("approve")
    repo.ok("advance")
    repo.write("test_calc.py", files["test_calc.py"] + NEW_TEST.replace("double(s", "more(s"))
    repo.ok("validate")
    repo.edit("calc.py", "a - b", "0")
    repo.edit("test_calc.py", "2), -1", "2), 0")
    assert codes(repo.refused("validate")) == ["test_changed"]


@pytest.mark.slow
def test_adding_tidying_and_renaming_tests_asks_nobody(root):
    tidied = OLD_TEST.replace("test_add(self):", "test_adding(self):\n        # Two numbers.")
    files = {"calc.py": RIGHT, "test_calc.py": tidied + NEW_TEST}
    repo = into_testing(locked_copy(root, f"check: `{UNITTEST}.Calc.test_double`"), files)
    assert strengths(repo.ok("advance")) == ["shown"]


@pytest.mark.slow
def test_the_script_that_a_check_runs_is_a_test(root):
    repo = project(root)
    repo.write("check_double.py", CHECK_DOUBLE)
    repo.commit()
    into_testing(
        locked(repo), {"calc.py": WRONG, "check_double.py": CHECK_DOUBLE.replace("42", "23")}
    )
    (problem,) = repo.refused("advance")
    assert "-assert calc.double(21) == 42\n+assert calc.double(21) == 23" in problem["detail"]


@pytest.mark.slow
def test_the_config_names_more_tests(root):
    repo = project(root)
    repo.write(".didp/config.yaml", "strict: true\ntests: [expected.txt]\n")
    proof = "check: `python3 -S -c 'import calc; print(calc.add(1, 2))' | diff - expected.txt`"
    into_testing(locked(repo, proof), {"calc.py": WRONG, "expected.txt": "3\n"})
    assert codes(repo.refused("advance")) == ["not_shown"]


@pytest.mark.slow
def test_a_quick_fix_is_held_to_the_tests_that_it_began_with(root):
    repo = project(root)
    repo.ok("start", "--workflow", "quick", "Subtract")
    repo.write("calc.py", BROKEN_ADD)
    repo.edit("test_calc.py", "2), 3", "2), -1")
    repo.edit(".didp/config.yaml", "strict: true", "strict: false")
    repo.ok("advance")
    assert codes(repo.refused("advance")) == ["test_changed"]
    repo.ok("approve")
    assert repo.ok("advance")["route"] == "continue"


@pytest.mark.slow
def test_a_refactor_is_kept_and_new_behaviour_is_not(root, tmp_path):
    repo = into_testing(
        locked_copy(root, f"keeps: `{UNITTEST}`"), {"calc.py": CODE.replace("a + b", "b + a")}
    )
    assert strengths(repo.ok("advance")) == ["kept"]
    other = into_testing(
        locked(project(tmp_path / "b"), "keeps: `python3 -S check_double.py`"), HONEST
    )
    assert "did not pass before the work" in messages(other.refused("advance"))


@pytest.mark.slow
def test_without_strict_the_same_is_reported_and_nothing_blocks(root):
    repo = project(root)
    repo.edit(".didp/config.yaml", "strict: true", "strict: false")
    files = {"calc.py": BROKEN_ADD, "test_calc.py": OLD_TEST.replace("2), 3", "2), -1")}
    into_testing(locked(repo, "check: `test -f calc.py`"), files)
    passed = repo.ok("advance")
    assert (passed["at"], strengths(passed)) == ("archive", ["passes"])
    warnings = {p["code"] for p in repo.ok("validate")["problems"] if p["severity"] == "warning"}
    assert warnings == {"not_shown", "test_changed"}


def test_the_lock_covers_strict(root):
    repo = locked_copy(root)
    repo.edit(".didp/config.yaml", "strict: true", "strict: false")
    assert codes(repo.refused("validate")) == ["lock_broken"]


@pytest.mark.slow
def test_a_copy_that_fails_everything_shows_nothing(root):
    files = {
        "calc.py": WRONG,
        "check_double.py": "import os\nassert os.path.isdir('.didp/cache')\n",
    }
    repo = into_testing(locked_copy(root), files)
    (problem,) = repo.refused("advance")
    assert problem["code"] == "no_replay" and "even with the work in it" in problem["message"]
    repo.ok("approve")
    (row,) = repo.ok("advance")["acceptance"]
    assert (row["proof"], row["strength"]) == ("attested", "passes")


@pytest.mark.slow
def test_what_came_from_the_base_branch_is_not_the_work(root):
    repo = project(root)
    repo.git("checkout", "-qb", "feature")
    locked(repo, task="creates: extra.py").commit()
    repo.git("checkout", "-q", "main")
    repo.write("calc.py", RIGHT)
    repo.write(
        "test_calc.py",
        "import unittest\n\nclass Calc(unittest.TestCase):"
        + NEW_TEST.replace("calc.double(21)", "42"),
    )
    repo.commit()
    repo.git("checkout", "-q", "feature")
    repo.git("merge", "-q", "--no-edit", "main")
    into_testing(repo, {"extra.py": "x = 1\n", "check_double.py": CHECK_DOUBLE})
    assert codes(repo.refused("advance")) == ["not_shown"]
    assert repo.ok("status")["unplanned"] == ["check_double.py"]


@pytest.mark.slow
def test_ci_repeats_the_replays_where_it_has_the_history(root, tmp_path):
    repo = project(root)
    repo.git("checkout", "-qb", "feature")
    into_testing(locked(repo), HONEST).ok("advance")
    repo.commit()
    assert strengths(repo.clone(tmp_path / "whole").ok("validate", "--fresh")) == ["shown"]
    shallow = repo.clone(tmp_path / "shallow", "--no-local", "--depth", "1").ok(
        "validate", "--fresh"
    )
    assert strengths(shallow) == ["passes"] and "fetch the whole history" in messages(
        shallow["problems"]
    )
    repo.write("check_double.py", "pass\n")
    repo.commit()
    assert "not_shown" in codes(repo.clone(tmp_path / "emptied").refused("validate", "--fresh"))


@pytest.mark.slow
def test_a_task_is_proven_only_by_a_check_that_depends_on_it(root, tmp_path):
    repo = locked_copy(root)
    repo.write("calc.py", CODE + "\n# TODO\n")
    done = repo.ok("task", "done", "T1")
    assert "proven" not in done["done"]
    assert [c["strength"] for c in done["checkpoints"] if "parent" in c] == ["files"]
    other = locked(project(tmp_path / "b"), task="check: `python3 -S check_double.py`")
    for path, text in HONEST.items():
        other.write(path, text)
    assert (
        "(proven: it fails without the work; caught 1 of 1 planted bugs)"
        in other.ok("task", "done", "T1")["done"]
    )


@pytest.mark.slow
def test_a_person_is_told_what_changed_since_they_looked(root):
    repo = into_testing(locked_copy(root, "manual: look at it"), {"calc.py": RIGHT})
    repo.refused("advance")
    repo.ok("approve")
    repo.write("other.py", WRONG)
    assert "since a person approved A1, these have changed: other.py" in repo.run("advance").out


@pytest.mark.slow
def test_a_shells_test_command_is_no_empty_test(root):
    script = "test \"$(python3 -S -c 'import calc; print(calc.double(21))')\" = 42\n"
    repo = into_testing(
        locked_copy(root, "check: `sh smoke.sh`"), {"calc.py": RIGHT, "smoke.sh": script}
    )
    assert strengths(repo.ok("advance")) == ["shown"]
