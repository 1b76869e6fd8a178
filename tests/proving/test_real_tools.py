"""Honest work is shown with the tools that people have, and their own files stay as they were."""

import json
import os
import sys

import pytest

from didp.proving.terms import Command
from didp.proving.verdict import Failures
from didp.proving.workspace.workspace import Workspace
from support import stacks, tools
from support.plain import ADD, CALCULATOR, PYTEST, ask, changed, judge, strength
from support.proving import CHECK_DOUBLE, RIGHT
from support.repo import Repo
from support.stacks import PYTHON_CODE, PYTHON_WORK, UNITTEST, Stack, pyproject
from support.surroundings import shell, unconfined, untouched

pytestmark = pytest.mark.slow
WHERE_IS_CALC = "python -c 'import calc; print(calc.__file__)'"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def outputs(monkeypatch):
    """What each run in a workspace has printed."""
    printed, run = [], Workspace.run

    def recording(*arguments):
        finished = run(*arguments)
        printed.append(finished.out)
        return finished

    monkeypatch.setattr(Workspace, "run", recording)
    return printed


def with_the_work(tmp_path, stack):
    repo = Repo(tmp_path / "project")
    stacks.set_up(repo, stack)
    stacks.do_the_work(repo, stack)
    return repo


def assert_shown(tmp_path, stack, **settings):
    repo = with_the_work(tmp_path, stack)
    with untouched(tmp_path):
        judgement = strength(repo, stack.check, **settings)
    assert judgement.strength == "shown", judgement
    return repo


def assert_harmless(tmp_path, stack):
    """One run is enough, since it is the check that would do the harm, and not the old code."""
    repo, command = with_the_work(tmp_path, stack), Command("A1", stack.check)
    with untouched(tmp_path):
        run = unconfined(ask, repo, [stack.check], lambda prover: prover.first_run(command))
    assert not run.failure, run
    return repo


def failure(run):
    return [] if run.passed else [run.tail]


def test_uv_sync_without_confinement(tmp_path, monkeypatch, home):
    """test_stacks.py has it with confinement."""
    repo = assert_harmless(tmp_path, stacks.uv(monkeypatch, home))
    assert shell(repo.root, f".venv/bin/{WHERE_IS_CALC}").startswith(f"{repo.root}/src/")


@pytest.mark.parametrize(
    ("is_virtual", "installer", "assertion"),
    [
        (True, "pip install", assert_harmless),
        (False, "pip install", assert_harmless),
        (False, "pip install", assert_shown),
        (False, "uv pip install --system", assert_harmless),
    ],
)
def test_an_editable_install(tmp_path, monkeypatch, home, is_virtual, installer, assertion):
    stacks.leave_the_tests_environment(monkeypatch, home)
    if is_virtual:
        shell(home, "uv venv environment")
        monkeypatch.setenv("PATH", f"{home}/environment/bin:{os.environ['PATH']}")
    more = 'version = "1"\ndescription = ""\n'
    files = PYTHON_CODE | pyproject(["flit_core"], "flit_core.buildapi", more)
    setup = "uv pip install --python $(command -v python) pip==26.3.1 flit_core -e ."
    check = f"{installer} --no-build-isolation -e . && {UNITTEST}"
    repo = assertion(tmp_path, Stack(files, setup, PYTHON_WORK, check))
    assert shell(home, WHERE_IS_CALC).startswith(f"{repo.root}/src/")


def test_an_editable_install_through_a_finder(tmp_path, monkeypatch, home):
    stacks.leave_the_tests_environment(monkeypatch, home)
    more = 'version = "1"\n[tool.setuptools]\npackages = ["calc"]\npackage-dir = {calc = "lib"}\n'
    files = pyproject(["setuptools==84.2.1"], "setuptools.build_meta", more)
    files["lib/__init__.py"] = ADD
    setup = "uv venv && uv pip install -e . && ls .venv/lib/*/site-packages/*_finder.py"
    work = {"lib/__init__.py": RIGHT, "tests/check.py": CHECK_DOUBLE}
    assert_shown(
        tmp_path, Stack(files, setup, work, "PYTHONPATH=. .venv/bin/python tests/check.py")
    )


def test_poetry_with_its_environment_elsewhere(tmp_path, monkeypatch, home):
    assert_shown(tmp_path, stacks.poetry(monkeypatch, home))
    assert len(list(home.glob("poetry/virtualenvs/*/pyvenv.cfg"))) == 1


def test_tox_with_setuptools_scm(tmp_path, monkeypatch, home):
    assert_shown(tmp_path, stacks.tox(monkeypatch, home))


@pytest.mark.parametrize("assertion", [assert_shown, assert_harmless])
def test_pnpm_with_a_filter(tmp_path, monkeypatch, home, assertion):
    assertion(tmp_path, stacks.pnpm(monkeypatch, home))


def test_pnpm_installs_under_confinement(tmp_path, monkeypatch, home):
    """It keeps locks in XDG_RUNTIME_DIR, or else in /tmp, whatever TMPDIR says."""
    stack = stacks.pnpm(monkeypatch, home)
    repo, command = (
        with_the_work(tmp_path, stack),
        Command("A1", "rm -r node_modules; pnpm install"),
    )
    with untouched(tmp_path):
        found = ask(repo, [], lambda prover: prover.failures_before(command, failure))
    assert found == Failures()


def test_vitest_with_a_dom_and_a_package_in_its_setup_files(tmp_path):
    settings = {"test": {"environment": "happy-dom", "setupFiles": ["vue"]}}
    files = {
        "package.json": '{"type": "module"}',
        "vitest.config.js": f"export default {json.dumps(settings)}\n",
    }
    work = {
        "title.js": "export function title(name) {\n  document.title = 'Hello ' + name\n}\n",
        "title.test.js": "import { expect, test } from 'vitest'\nimport { title } from './title'\n"
        "test('title', () => {\n  title('you')\n  expect(document.title).toBe('Hello you')\n})\n",
    }
    setup = f"cp -a '{tools.vitest()}' ."
    assert_shown(tmp_path, Stack(files, setup, work, "node_modules/.bin/vitest run"))


def test_cargo_builds_only_what_differs(tmp_path, monkeypatch, home, outputs):
    assert_shown(tmp_path, stacks.cargo(monkeypatch, home))
    assert all("Compiling x" in output for output in outputs[:3])
    assert not any("Compiling steady" in output for output in outputs[1:])


def test_a_compiled_test_does_not_run_the_real_program(tmp_path, monkeypatch, home):
    """Cargo writes the program's full path into the test, and does not rebuild it for a new one."""
    stack = stacks.cargo(monkeypatch, home)
    test = (
        "#[test]\nfn doubles() {\n"
        '    let mut x = std::process::Command::new(env!("CARGO_BIN_EXE_x"));\n'
        '    assert_eq!(x.output().unwrap().stdout, b"42\\n");\n}\n'
    )
    check = "cd cli && cargo test --offline --test doubles"
    repo = with_the_work(
        tmp_path, stack._replace(files=stack.files | {"cli/tests/doubles.rs": test})
    )
    shell(repo.root, check)
    assert strength(repo, check).strength == "shown"
    assert "cli/target/ has to be built again" in judge(repo, "cli/target/debug/x").seen


def test_cmake_builds_only_what_differs(tmp_path, monkeypatch, home, outputs):
    assert_shown(tmp_path, stacks.cmake(monkeypatch, home))
    assert all("calc.c.o" in output for output in outputs[:2])
    assert not any("steady.c.o" in output for output in outputs[1:])


def test_a_conftest_that_runs_git_describe(tmp_path):
    conftest = (
        "import subprocess\n\nassert subprocess.check_output(['git', 'describe']) == b'v1\\n'\n"
    )
    work = {"calc.py": RIGHT, "test_double.py": PYTHON_WORK["tests/test_double.py"]}
    repo = changed(tmp_path, CALCULATOR | {"conftest.py": conftest}, work)
    repo.git("tag", "-am", "First", "v1")
    with untouched(tmp_path):
        assert strength(repo, PYTEST).strength == "shown"


def test_prepare_builds_each_version(tmp_path):
    build = "mkdir -p dist && cp src/calc.py dist/"
    work = {"src/calc.py": RIGHT, "tests/check.py": CHECK_DOUBLE}
    check = f"PYTHONPATH=dist {sys.executable} -S tests/check.py"
    assert_shown(tmp_path, Stack({"src/calc.py": ADD}, build, work, check), prepare=build)
