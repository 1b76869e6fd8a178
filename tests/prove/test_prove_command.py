"""`didp prove`, in a repository that has never seen didp."""

import os
import pty
import subprocess
import sys

import pytest
import yaml

from support.plain import ADD, CALCULATOR, TEST_ADD, changed
from support.repo import Repo, codes
from support.template import ROOT, template_repository
from support.tools import actionlint

pytestmark = pytest.mark.slow
CHECK = ("--check", "python3 -S check.py")
BEFORE = {"calc.py": ADD, "check.py": "import calc\n\nassert calc.add(1, 2) == 3\n"}
DOUBLE = "\n\ndef double(n):\n    if n > 99:\n        return 0\n    return n * 2\n"
HONEST = {
    "calc.py": ADD + DOUBLE,
    "check.py": BEFORE["check.py"] + "assert calc.double(21) == 42\n",
}
PYTHON = {"PYTHONPATH": str(ROOT / "scripts")}


def everything_in(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_it_judges_a_branch_and_leaves_nothing_there(tmp_path):
    repo = changed(tmp_path, BEFORE, {})
    repo.git("switch", "-qc", "feature")
    repo.write("calc.py", HONEST["calc.py"])
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write("later.py", "def unrelated():\n    return 1\n")
    repo.commit()
    repo.git("switch", "-q", "feature")
    repo.write("check.py", HONEST["check.py"])
    before = everything_in(tmp_path)

    found = repo.ok("prove", *CHECK)
    assert everything_in(tmp_path) == before and not (tmp_path / ".didp").exists()
    why = "fails without the work; caught 4 of 7 planted bugs"
    assert found["checks"] == [
        {"command": CHECK[1], "proof": "holds", "strength": "shown", "why": why}
    ]
    assert found["unreached"] == [{"file": "calc.py", "line": 7}] and found["changed_tests"] == []
    missed = {
        "file": "calc.py",
        "line": 6,
        "was": "if n > 99:",
        "now": "if n >= 99:",
        "caught": False,
    }
    assert missed in found["mutants"]

    with pytest.MonkeyPatch.context() as patch:  # nothing runs again
        patch.setattr("didp.proving.workspace.workspace.Workspace", None)
        assert "    -if n > 99:\n    +if n >= 99:\n" in repo.run("prove", *CHECK).out
        assert "**shown** `python3 -S check.py`" in repo.run("prove", *CHECK, "--markdown").out
    assert len(repo.ok("prove", *CHECK, "--mutants", "2")["mutants"]) == 2
    assert repo.ok("prove", *CHECK, "--mutant-seconds", "0")["mutants"] == []


@pytest.mark.parametrize(
    ("work", "code", "allowance"),
    [
        ({"calc.py": ADD + DOUBLE}, "untested", "untested"),
        (
            {"calc.py": ADD.replace("+", "-"), "check.py": BEFORE["check.py"].replace("3", "-1")},
            "test_changed",
            "untested,changed-tests",
        ),
    ],
)
def test_what_fails_it_can_be_allowed(tmp_path, work, code, allowance):
    repo = changed(tmp_path, BEFORE, work)
    assert codes(repo.refused("prove", *CHECK))[0] == code
    assert code in codes(repo.ok("prove", *CHECK, "--allow", allowance)["problems"])


def test_a_failing_check_cannot_be_allowed(tmp_path):
    repo = changed(tmp_path, BEFORE, {"calc.py": ADD.replace("+", "-")})
    ran = repo.run("prove", *CHECK, "--allow", "untested,changed-tests", "--json")
    (check,) = ran.json["checks"]
    assert (ran.status, check["proof"], check["strength"]) == (1, "fails", None)
    assert "AssertionError" in ran.json["problems"][0]["detail"]


def test_a_deleted_test_is_named(tmp_path):
    repo = changed(tmp_path, BEFORE | CALCULATOR, {"test_calc.py": TEST_ADD.partition("def")[0]})
    ran = repo.run("prove", *CHECK, "--json")
    gone = {"file": "test_calc.py", "why": "test_add is gone from test_calc.py"}
    assert (ran.status, ran.json["changed_tests"]) == (1, [gone])


@pytest.mark.parametrize(
    "work",
    [
        {"calc.py": ADD.replace("a + b", "b + a")},
        {"README.md": "Sums.\n"},
        {"calc.py": f"# Sums\n{ADD}"},
    ],
    ids=["a refactor", "docs", "a comment"],
)
def test_what_adds_no_behaviour_passes(tmp_path, work):
    assert changed(tmp_path, BEFORE, work).ok("prove", *CHECK)["checks"][0]["strength"] == "kept"


def test_head_as_the_base_is_not_the_remotes(tmp_path):
    clone = changed(tmp_path / "origin", BEFORE, {}).clone(tmp_path / "clone")
    clone.commit("Not pushed")
    found = clone.ok("prove", *CHECK, "--base", "HEAD")
    assert found["base"] == clone.git("rev-parse", "HEAD").strip()


def test_it_says_what_to_pass(tmp_path):
    repo = changed(tmp_path / "project", BEFORE, HONEST)
    assert "--check 'pytest -q'" in repo.refused("prove", status=2)[0]["fix"]
    assert codes(repo.refused("prove", *CHECK, "--base", "nowhere", status=2)) == ["base_unknown"]
    assert codes(repo.refused("prove", *CHECK, "--allow", "all", status=2)) == ["usage"]
    assert codes(Repo(tmp_path).refused("prove", *CHECK, status=2)) == ["no_repository"]


def test_it_takes_the_configs_checks_and_runs_others_where_they_were_typed(tmp_path):
    config = {".didp/config.yaml": "checks:\n  test: cd app && python3 -S check.py\n"}
    before, work = ({f"app/{path}": text for path, text in f.items()} for f in (BEFORE, HONEST))
    repo = changed(tmp_path, before | config, work)
    for arguments in ((), CHECK):
        found = repo.ok("prove", "--mutants", "0", *arguments, cwd="app")
        assert found["checks"][0]["strength"] == "shown"


def test_a_terminal_sees_progress(tmp_path):
    changed(tmp_path, BEFORE, HONEST)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "didp", "prove", *CHECK, "--mutants", "0"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | PYTHON, stderr=terminal, check=True)
    assert b"Running python3 -S check.py as it is" in os.read(screen, 4096)


def test_the_action_annotates_a_pull_request_and_writes_a_summary(tmp_path):
    source = template_repository()
    steps = [{"uses": "./didp", "with": {"check": CHECK[1]}}]
    workflow = {"on": "pull_request", "jobs": {"it": {"runs-on": "ubuntu-latest", "steps": steps}}}
    user = changed(tmp_path / "user", {".github/workflows/it.yml": yaml.safe_dump(workflow)}, {})
    user.write("didp/action.yml", (source / "action.yml").read_text())
    assert subprocess.run([actionlint()], cwd=user.root).returncode == 0

    repo = changed(tmp_path / "project", BEFORE, {})
    repo.git("switch", "-q", "--detach")
    repo.write("calc.py", ADD + DOUBLE)
    repo.commit()
    action = yaml.safe_load((source / "action.yml").read_text())
    (step,) = action["runs"]["steps"]
    inputs = {name: each["default"] for name, each in action["inputs"].items()}
    inputs["check"] = f"{CHECK[1]}\n\ntrue\n"
    variables = {
        name: inputs[value.split()[1].removeprefix("inputs.")]
        for name, value in step["env"].items()
    }
    variables |= {
        "GITHUB_ACTIONS": "true",
        "GITHUB_BASE_REF": "main",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(source),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(
        command, cwd=repo.root, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert "::warning file=calc.py,line=6,title=didp unreached::" in done.stdout
    assert "::error title=didp untested::" in done.stdout
    assert "**Not proven.**" in (tmp_path / "summary").read_text()
