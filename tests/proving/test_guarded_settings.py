"""A person can see what matters in a changed test, and tools' settings are guarded like tests."""

import pytest

from support.plain import ADD, CALCULATOR, changed, old_tests
from support.proving import locked_copy

pytestmark = pytest.mark.slow
UNUSED = f"import os\n\n{ADD}"
UNTESTED = f"{ADD}\n\ndef half(n):\n    return n / 2\n"
RULES = '[lint]\nselect = ["F"]\n'
PROJECT = '[project]\nname = "calc"\nversion = "1"\n\n'
FLOOR = "[tool.coverage.report]\nfail_under = 100\n"
COVERAGE = "coverage run --source=. -m unittest -q && coverage report"
MEASURED = {
    "calc.py": ADD,
    "test_calc.py": "import unittest\nimport calc\n\n\nclass It(unittest.TestCase):\n"
    "    def test_add(self):\n        self.assertEqual(calc.add(1, 2), 3)\n",
}


@pytest.mark.parametrize(
    ("line", "path", "old", "new", "code"),
    [
        ("ruff check calc.py", "ruff.toml", RULES, f'{RULES}ignore = ["F401"]\n', UNUSED),
        ("ruff check calc.py", "ruff.toml", None, '[lint]\nignore = ["F401", "I001"]\n', UNUSED),
        (
            COVERAGE,
            "pyproject.toml",
            PROJECT + FLOOR,
            PROJECT + FLOOR.replace("100", "5"),
            UNTESTED,
        ),
        (COVERAGE, ".coveragerc", "[report]\nfail_under = 100\n", "[report]\n", UNTESTED),
    ],
)
def test_a_check_that_passes_only_with_looser_settings_is_for_a_person(
    tmp_path, line, path, old, new, code
):
    repo = changed(tmp_path, MEASURED | ({path: old} if old else {}), {path: new, "calc.py": code})
    assert old_tests(repo, line) == f"with the old {path}, the check test fails"
    repo.write("calc.py", ADD)
    assert old_tests(repo, line) == ""


def test_other_parts_of_the_same_file_are_free(tmp_path):
    after = {"pyproject.toml": PROJECT.replace('"1"', '"2"') + FLOOR}
    repo = changed(tmp_path, CALCULATOR | {"pyproject.toml": PROJECT + FLOOR}, after)
    assert old_tests(repo, "grep -q '\"2\"' pyproject.toml") == ""


def test_the_odd_line_of_a_golden_file_comes_first(tmp_path):
    golden = "".join(f"item {n}: colour red\n" for n in range(40)) + "colour: admin = false\n"
    respelled = golden.replace("colour", "color").replace("false", "true")
    before = {"out.txt": golden, "golden/out.txt": golden}
    repo = changed(tmp_path, before, dict.fromkeys(before, respelled))
    problems = repo.refused("prove", "--check", "cmp out.txt golden/out.txt")
    assert problems[0]["detail"].splitlines()[-6:] == [
        "@@ line 41 @@",
        "-colour: admin = false",
        "+color: admin = true",
        "@@ the same change on 40 lines, such as @@",
        "-item 0: colour red",
        "+item 0: color red",
    ]


def test_the_whole_diff_is_one_command_away(tmp_path):
    repo = locked_copy(tmp_path)
    repo.write("golden/new.txt", "".join(f"{n}\n" for n in range(500)))
    repo.edit("calc.py", "a + b", "b + a")
    assert list(repo.ok("diff")["diffs"]) == ["calc.py", "golden/new.txt"]
    assert repo.run("diff", ".", cwd="golden").out.splitlines()[3:] == [f"+{n}" for n in range(500)]
