"""What the agent and the reviewer learn of missed bugs, in an iteration and in a quick fix."""

import subprocess
import sys

import pytest

from support.proving import (
    CHECK_DOUBLE,
    CODE,
    NEW_TEST,
    OLD_TEST,
    RIGHT,
    UNITTEST,
    into_testing,
    locked,
    locked_copy,
    project,
    strengths,
)
from support.repo import Repo, codes
from support.template import ROOT

pytestmark = pytest.mark.slow
CAPPED = RIGHT.replace("    return n", "    if n > 99:\n        return 0\n    return n")


def test_a_missed_bug_is_shown_and_stops_nothing(tmp_path):
    repo = into_testing(
        locked_copy(tmp_path / "p"), {"calc.py": CAPPED, "check_double.py": CHECK_DOUBLE}
    )
    ran = repo.run("advance")
    assert ran.status == 0
    assert "- A1 fails without the work; caught 4 of 7 planted bugs" in ran.out
    assert "calc.py:6: no check notices this planted bug\n    -if n > 99:\n    +if" in ran.out
    assert "calc.py:7: no check runs this changed line" in ran.out

    glance = "import sys; from didp.cli import main; main(['status']); print(sorted(sys.modules))"
    done = subprocess.run(
        [sys.executable, "-c", glance],
        cwd=repo.root,
        env={"PYTHONPATH": ROOT / "scripts", "PATH": "/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    assert "no check notices" in done.stdout
    assert "ast_grep" not in done.stdout and "proving.workspace" not in done.stdout

    repo.ok("advance")
    repo.commit()
    repo.ok("advance")
    report = repo.run("report", "--markdown").out
    assert "caught 4 of 7 planted bugs" in report and "no check notices this planted bug" in report
    assert "+if n >= 99:" in repo.read(f"{repo.folder}/archive.md")


def test_old_behaviour_that_lies_apart_from_the_work_is_not_kept(tmp_path):
    keeps = f"keeps: `{UNITTEST}`"
    alone = into_testing(locked_copy(tmp_path / "alone", keeps), {"calc.py": RIGHT})
    assert codes(alone.refused("advance")) == ["not_shown"]

    items = f"{keeps}\n- A2 It is new\n  - check: `python3 -S check_double.py`"
    repo = locked(project(tmp_path / "beside"), items, "changes: calc.py\n  - covers: A2")
    into_testing(repo, {"calc.py": RIGHT, "check_double.py": CHECK_DOUBLE})
    assert strengths(repo.ok("advance")) == ["passes", "shown"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {"calc.py": RIGHT, "test_calc.py": OLD_TEST + NEW_TEST},
            "A test shows the fix: test fails without the work; caught 3 of 3 planted bugs.",
        ),
        ({"calc.py": RIGHT}, "No test shows the fix, among the config's checks"),
        ({"calc.py": f"# Fixed.\n{CODE}"}, "Only comments have changed."),
    ],
)
def test_a_quick_fix_says_whether_a_test_shows_it(tmp_path, files, said):
    repo = project(tmp_path / "project")
    repo.ok("start", "--workflow", "quick", "Double")
    for path, text in files.items():
        repo.write(path, text)
    repo.ok("advance")
    ran = repo.run("advance")
    assert ran.status == 0 and said in ran.out and repo.position()[0] == "continue"


def test_the_launcher_installs_the_parser_when_it_is_first_needed(installed):
    installed.write("app.py", "def handle():\n    return 1\n")
    found = installed.ok("prove", "--check", "python3 -S -c 'import app; assert app.handle() == 1'")
    assert found["checks"][0]["strength"] == "shown"
    assert list(installed.root.glob(".didp/cache/parser-*.path"))


def test_the_gate_proves_a_branch_that_has_no_round(tmp_path):
    repo = project(tmp_path / "project")
    assert "no file differs" in repo.ok("prove", "--unless-round")["skipped"]
    repo.git("switch", "-qc", "feature")
    repo.write("calc.py", RIGHT)
    repo.commit()
    assert codes(Repo(repo.root).refused("prove", "--unless-round"))[0] == "untested"
    repo.ok("start", "--workflow", "quick", "Double")
    assert "has a round" in repo.ok("prove", "--unless-round")["skipped"]
