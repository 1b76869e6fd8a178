"""A check that does not notice broken work is neither shown nor kept, whatever its runner."""

import json

import pytest

from support import tools
from support.plain import ADD, CALCULATOR, PYTEST, TEST_ADD, changed, strength, use

pytestmark = pytest.mark.slow
RAISES = ADD + "\n\ndef double(n):\n    raise NotImplementedError\n"
WRONG = ADD + "\n\ndef double(n):\n    return n + 2\n"
GUARDED = WRONG.replace(
    "    return n + 2", "    if n < 0:\n        raise ValueError\n    return n + 2"
)
IMPORT = "from calc import double\n"
NEVER_RUNS, MISSES = "never runs the changed code", "does not notice"
GO = {
    "go.mod": "module calc\n\ngo 1.11\n",
    "calc.go": "package calc\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n",
    "calc_test.go": 'package calc\n\nimport "testing"\n\n'
    "func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fail()\n\t}\n}\n",
}
WRONG_IN_GO = {
    "calc.go": GO["calc.go"] + "\nfunc Double(n int) int {\n\treturn n + 2\n}\n",
    "double_test.go": 'package calc\n\nimport "testing"\n\n'
    "func TestDouble(t *testing.T) {\n\tif Double(21) == 0 {\n\t\tt.Fail()\n\t}\n}\n",
}
WRONG_IN_JS = {"double.js": "export function double(n) {\n  return n + 2\n}\n"}
MODULE = {"package.json": '{"type": "module"}'}


def a_test(body, before=IMPORT):
    return f"{before}\n\ndef test_double():\n    {body}\n"


def assert_weak(judgement, said):
    assert judgement.strength == "passes" and judgement.gap != "impossible", judgement
    assert said in judgement.seen


@pytest.mark.parametrize(
    ("code", "test", "said"),
    [
        (RAISES, a_test("assert double is not None"), NEVER_RUNS),
        (
            RAISES,
            a_test(
                "with patch('calc.double', return_value=42):\n        assert calc.double(21) == 42",
                "from unittest.mock import patch\nimport calc\n",
            ),
            NEVER_RUNS,
        ),
        (
            WRONG,
            a_test("assert double(21) == 42", f"{IMPORT}double = lambda n: n * 2\n"),
            NEVER_RUNS,
        ),
        (WRONG, a_test("assert double(21) is not None"), MISSES),
        (GUARDED, a_test("assert double(21) is not None"), MISSES),
        (WRONG, a_test("double(21)"), "assert nothing: test_double"),
        (
            WRONG,
            a_test("try:\n        assert double(21) == 42\n    except Exception:\n        pass"),
            MISSES,
        ),
        (
            WRONG,
            a_test(
                "assert double(21) == 42",
                f"import pytest\n{IMPORT}pytest.skip('later', allow_module_level=True)\n",
            ),
            NEVER_RUNS,
        ),
        (ADD + "\n\ndef double(n):\n    pass\n", a_test("assert double(21) is None"), NEVER_RUNS),
    ],
    ids=[
        *("imports it", "patches it", "tests its own copy", "is not None", "beside a guard"),
        *("asserts nothing", "swallows the failure", "skips its module", "an empty function"),
    ],
)
def test_python(tmp_path, code, test, said):
    repo = changed(tmp_path, CALCULATOR, {"calc.py": code, "test_double.py": test})
    assert_weak(strength(repo, PYTEST), said)


def test_another_test_in_the_file_does_not_answer_for_it(tmp_path):
    tests = a_test("assert double(21) == 42") + "\n\ndef test_refund():\n    assert -5 == -5\n"
    repo = changed(
        tmp_path, CALCULATOR, {"calc.py": WRONG.replace("+ 2", "* 2"), "test_new.py": tests}
    )
    assert_weak(strength(repo, f"{PYTEST} test_new.py::test_refund"), NEVER_RUNS)
    assert strength(repo, f"{PYTEST} test_new.py::test_double").strength == "shown"


def test_an_old_test_does_not_answer_for_a_weak_new_one(tmp_path):
    code = "def add(a, b, more=0):\n    return a + b - more\n"
    test = TEST_ADD + "\n\ndef test_more():\n    assert add(1, 2, more=3) is not None\n"
    assert_weak(
        strength(changed(tmp_path, CALCULATOR, {"calc.py": code, "test_calc.py": test}), PYTEST),
        MISSES,
    )


def test_an_old_unrelated_test_under_a_conftest_that_imports_the_work(tmp_path):
    work = {"double.py": "def double(n):\n    return n + 2\n", "conftest.py": "import double\n"}
    assert_weak(strength(changed(tmp_path, CALCULATOR, work), PYTEST), NEVER_RUNS)


def test_a_check_that_fails_by_chance_and_never_touches_the_work(tmp_path):
    """This is its unluckiest day: it fails on the old files, and passes on the new ones."""
    check = "assert 'def double' in open('calc.py').read()\n"
    repo = changed(tmp_path, CALCULATOR, {"calc.py": WRONG, "check.py": check})
    assert_weak(strength(repo, "python3 -S check.py"), NEVER_RUNS)


def test_a_failure_that_does_not_repeat_is_no_evidence(tmp_path):
    check = (
        "import os, calc\n"
        "flag = os.environ['UV_CACHE_DIR'] + os.environ['FLAG']\n"  # it outlasts a run
        "if calc.double(21) != 23 and not os.path.exists(flag):\n"
        "    open(flag, 'w').close()\n"
        "    raise SystemExit(1)\n"
    )
    repo = changed(tmp_path, CALCULATOR, {"calc.py": WRONG, "check.py": check})
    assert_weak(
        strength(repo, "FLAG=-$(basename ${TMPDIR%/run/tmp}) python3 -S check.py"), "by chance"
    )


def test_a_linter_that_rejects_a_spoiled_file_is_no_evidence(tmp_path):
    work = {"calc.py": WRONG, "test_double.py": a_test("assert double(21) is not None")}
    line = f"ruff check --no-cache --select E,F . && ruff format --no-cache --check . && {PYTEST}"
    repo = changed(tmp_path, CALCULATOR, work)
    assert_weak(strength(repo, line), MISSES)
    repo.edit("test_double.py", "is not None", "== 23")
    assert strength(repo, line).strength == "shown"


def test_a_stale_build_keeps_nothing(tmp_path):
    before = {"src/calc.py": ADD, "check.py": "from dist.calc import add\nassert add(1, 2) == 3\n"}
    repo = changed(tmp_path, before, {"dist/calc.py": ADD, "src/calc.py": ADD.replace("+", "-")})
    assert_weak(strength(repo, "python3 -S check.py", keeps=True), NEVER_RUNS)


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("it.concurrent.skip('doubles', () => { expect(double(21)).toBe(42) })", NEVER_RUNS),
        ("it('doubles', () => { expect(double(21)).toBeDefined() })", MISSES),
        (
            "vi.mock('./double.js', async (real) => ({ ...(await real()), double: () => 42 }))\n"
            "it('doubles', () => { expect(double(21)).toBe(42) })",
            NEVER_RUNS,
        ),
    ],
    ids=["skipped", "is defined", "mocked"],
)
def test_vitest_behind_an_npm_workspace(tmp_path, test, said):
    before = {
        "package.json": json.dumps({"workspaces": ["app"]}),
        "app/package.json": json.dumps(
            {"name": "app", "type": "module", "scripts": {"test": "vitest run"}}
        ),
    }
    imports = "import { it, expect, vi } from 'vitest'\nimport { double } from './double.js'\n"
    work = {"app/double.js": WRONG_IN_JS["double.js"], "app/double.test.js": imports + test}
    repo = changed(tmp_path, before, work, packages=tools.vitest())
    assert_weak(strength(repo, "npm -w app test"), said)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("go test -run TestAdd", NEVER_RUNS),
        ("go test -run Nope", NEVER_RUNS),
        ("go test -json -run Nope", NEVER_RUNS),
        ("go test", MISSES),
    ],
)
def test_go(tmp_path, monkeypatch, line, said):
    use(monkeypatch, "go")
    assert_weak(strength(changed(tmp_path, GO, WRONG_IN_GO), line), said)


def test_a_go_file_that_is_never_built(tmp_path, monkeypatch):
    use(monkeypatch, "go")
    work = WRONG_IN_GO | {"double_test.go": "//go:build ignore\n\n" + WRONG_IN_GO["double_test.go"]}
    assert_weak(strength(changed(tmp_path, GO, work), "go test"), "passes without the work")


def test_pytest_that_says_nothing_of_its_skips(tmp_path):
    test = a_test(
        "assert double(21) == 42", f"import pytest\n{IMPORT}pytestmark = pytest.mark.skip\n"
    )
    repo = changed(tmp_path, CALCULATOR, {"calc.py": WRONG, "test_double.py": test})
    assert_weak(strength(repo, f"{PYTEST} -q -s test_double.py"), NEVER_RUNS)


def test_bun_with_no_pass(tmp_path):
    test = "import { test } from 'bun:test'\nimport { double } from './double.js'\n"
    test += "test.skip('doubles', () => { if (double(21) !== 42) throw 1 })\n"
    repo = changed(tmp_path, MODULE, WRONG_IN_JS | {"double.test.js": test})
    assert_weak(strength(repo, f"{(tools.bun() / '.bin/bun').resolve()} test"), NEVER_RUNS)


def test_ctest_that_finds_no_test(tmp_path, monkeypatch):
    use(monkeypatch, "cmake")
    before = {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\ninclude(CTest)\n"
    }
    repo = changed(tmp_path, before, {"double.c": "int twice(int n) { return n + 2; }\n"})
    assert_weak(
        strength(repo, "cmake -B build && ctest --test-dir build"), "passes without the work"
    )


@pytest.mark.parametrize(
    "work",
    [
        {"tax.py": "RATES = {'de': 19}\ndef vat(land):\n    return RATES[land] * 1000\n"},
        {
            "tax.py": "import json\ndef vat(land):\n    return json.load(open('r.json'))[land]\n",
            "r.json": '{"de": 19}',
        },
        {
            "tax.py": "def plain(land):\n    return land.lower()\n"
            "def vat(land):\n    return dict(de=19)[plain(land)]\n"
        },
        {
            "tax.py": "import collections\nRate = collections.namedtuple('Rate', 'land')\n"
            "def vat(land):\n    return Rate(land)\n"
        },
    ],
    ids=["a constant", "a data file", "a helper", "a record"],
)
def test_a_crash_does_not_outweigh_an_ignored_result(tmp_path, work):
    check = {"check.py": "from tax import vat\nassert vat('de') is not None\n"}
    assert_weak(strength(changed(tmp_path, {}, work | check), "python3 -S check.py"), MISSES)


def test_an_old_test_does_not_answer_for_a_skipped_new_one(tmp_path):
    test = a_test(
        "assert double(21) == 42", f"import pytest\n{IMPORT}pytestmark = pytest.mark.skip\n"
    )
    work = {"calc.py": RAISES.replace("a + b", "b + a"), "test_double.py": test}
    assert_weak(strength(changed(tmp_path, CALCULATOR, work), PYTEST), "runs none of the new tests")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"import functools\n@functools.cache\n{ADD}", f"import functools\n{ADD}"),
        ("import os\n", "import nowhere\n"),
    ],
    ids=["a decorator", "an import"],
)
def test_a_check_that_runs_nothing_keeps_nothing(tmp_path, before, after):
    repo = changed(tmp_path, {"calc.py": before}, {"calc.py": after})
    assert_weak(strength(repo, "true", keeps=True), NEVER_RUNS)
