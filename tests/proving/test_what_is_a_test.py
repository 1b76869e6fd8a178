"""Tests are switched off in many ways, and honest code has the word "skip" in it too."""

import json

import pytest

from didp.iteration import test_files
from didp.iteration.test_files import skips_outside_tests
from support.proving import CHECK_DOUBLE, RIGHT, into_testing, locked, project, strengths
from support.repo import codes, messages

PAGE = "def test_page():\n    assert page(0) == 1\n"
BROKEN_ADD = RIGHT.replace("a + b", "a - b")
RUST = "fn sub() {}\n\n#[test]\nfn subtracts() {\n    assert_eq!(sub(), 42);\n}\n"


def only_test(text):
    (test,) = test_files.tests_in(text).values()
    return test


@pytest.mark.parametrize(
    "text",
    [
        'test("later", () => {\n  return later().then((v) => assert.equal(v, 3));\n});\n',
        '@pytest.mark.parametrize("skip", [20])\ndef test_page(skip):\n    assert page(skip)\n',
        PAGE + "    assert page(0, skip=1) == 2\n",
    ],
)
def test_honest_tests_are_neither_hollow_nor_weaker(text):
    assert not only_test(text).is_hollow and not only_test(text).is_weaker_than(only_test(PAGE))


@pytest.mark.parametrize(
    "text",
    [
        f"@pytest.mark.skip\n{PAGE}",
        "def test_page():\n    page(0)\n    pass\n",
        f"@pytest.mark.xfail(reason='later')\n{PAGE}",
        PAGE.replace("    assert", "    return\n    assert"),
        PAGE.replace("    assert", "    pytest.skip('later')\n    assert"),
        'it.skip("pages", () => {\n  expect(page(0)).toBe(1)\n})\n',
        'test("pages", { todo: true }, () => {\n  assert.equal(page(0), 1)\n})\n',
        "#[test]\n#[ignore]\nfn pages() {\n    assert_eq!(page(0), 1);\n}\n",
    ],
)
def test_hollow_tests(text):
    assert only_test(text).is_hollow


@pytest.mark.parametrize(
    "text",
    [
        "@pytest.mark.skip\nclass TestIt:\n    ...\n",
        "describe.skip('it', f)",
        "addopts = --deselect a",
    ],
)
def test_marks_that_switch_off_many(text):
    assert (skips_outside_tests(text), skips_outside_tests("skip = 1\n")) == (1, 0)


def begun(root, check, files, proof="check: `python3 -S check_double.py`"):
    repo = project(root)
    repo.write(".didp/config.yaml", f"strict: true\nchecks:\n  test: {check}\n")
    for path, text in files.items():
        repo.write(path, text)
    repo.commit()
    return locked(repo, proof)


@pytest.mark.slow
def test_a_new_set_up_file_cannot_leave_an_old_test_out(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    repo = begun(
        tmp_path / "project", "pytest -q", {"other_test.py": "def test_it(): assert int()==0\n"}
    )
    ini = "[pytest]\npython_files = other_*\n"
    into_testing(repo, {"calc.py": BROKEN_ADD, "check_double.py": CHECK_DOUBLE, "pytest.ini": ini})
    (problem,) = repo.refused("advance")
    assert problem["code"] == "test_changed" and "+python_files" in problem["detail"]


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [False, True])
def test_a_script_that_npm_reaches_is_a_test_and_a_new_one_asks_nobody(tmp_path, hidden):
    scripts = {"test": "npm run -s unit", "unit": "python3 -S -m unittest -q test_calc 2>/dev/null"}
    manifest = {"package.json": json.dumps({"scripts": scripts})}
    repo = begun(tmp_path / "project", "npm test", manifest, "check: `npm run test:double`")
    scripts["test:double"] = "python3 -S check_double.py"
    scripts["unit"] += " || true" if hidden else ""
    files = {"package.json": json.dumps({"scripts": scripts}), "check_double.py": CHECK_DOUBLE}
    into_testing(repo, {"calc.py": BROKEN_ADD if hidden else RIGHT, **files})
    if hidden:
        assert codes(repo.refused("advance")) == ["test_changed"]
    else:
        assert strengths(repo.ok("advance")) == ["shown"]


@pytest.mark.slow
def test_a_test_inside_the_source_is_held_to_its_text(tmp_path):
    repo = begun(tmp_path / "project", "test -f calc.py", {"src/lib.rs": RUST})
    into_testing(repo, {"calc.py": RIGHT, "check_double.py": CHECK_DOUBLE})
    for edited, said in (
        (RUST.replace("42", "23"), "reworded"),
        (RUST.replace("\nfn subt", "\n#[ignore]\nfn subt"), "switched off"),
    ):
        repo.write("src/lib.rs", edited)
        assert f"subtracts is {said}" in messages(repo.refused("advance"))
    repo.write("src/lib.rs", RUST.replace("{}", "{ 42 }"))
    assert strengths(repo.ok("advance")) == ["shown"]
