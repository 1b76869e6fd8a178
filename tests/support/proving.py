"""A strict project with one Python module, for tests of what counts as proven."""

from support import positions
from support.repo import Repo

CODE = "def add(a, b):\n    return a + b\n"
RIGHT = CODE + "\n\ndef double(n):\n    return n * 2\n"
WRONG = CODE + "\n\ndef double(n):\n    return n + 2\n"
CHECK_DOUBLE = "import calc\n\nassert calc.double(21) == 42\n"
OLD_TEST = """\
import unittest

import calc


class Calc(unittest.TestCase):
    def test_add(self):
        self.assertEqual(calc.add(1, 2), 3)
"""
NEW_TEST = "\n    def test_double(self):\n        self.assertEqual(calc.double(21), 42)\n"
UNITTEST = "python3 -S -m unittest -q test_calc"


def project(root, *, git=True):
    def build(folder):
        repo = Repo.install(folder, git=git)
        repo.write(".didp/config.yaml", f"strict: true\nchecks:\n  test: {UNITTEST}\n")
        repo.write(".gitignore", "__pycache__/\n")
        repo.write("calc.py", CODE)
        repo.write("test_calc.py", OLD_TEST)
        if git:
            repo.commit("Add the calculator")

    positions.copy(positions.reached(f"calculator-{git}", build), root)
    return Repo(root)


def write_documents(repo, proof="check: `python3 -S check_double.py`", task="changes: calc.py"):
    repo.write(repo.spec, f"# It\n## Goal\nDouble.\n## Acceptance\n- A1 It doubles\n  - {proof}\n")
    plan = f"# Plan\n## Analysis\nSimple.\n## Tasks\n- T1 Do it\n  - covers: A1\n  - {task}\n"
    repo.write(repo.plan, plan)


def at_approval(repo, *arguments, **documents):
    repo.ok("start", "Doubling")
    write_documents(repo, *arguments, **documents)
    repo.ok("advance")
    repo.ok("advance")
    return repo


def locked(repo, *arguments, **documents):
    at_approval(repo, *arguments, **documents).ok("approve")
    repo.ok("advance")
    return repo


def locked_copy(root, *arguments, **documents):
    """The same as `locked(project(root))`, reached once for all tests that ask for it."""
    name = "locked-" + "".join(filter(str.isalnum, str([arguments, documents])))
    positions.copy(
        positions.reached(name, lambda folder: locked(project(folder), *arguments, **documents)),
        root,
    )
    return Repo(root)


def into_testing(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    repo.ok("task", "done", "T1")
    repo.ok("advance")
    return repo


def strengths(reply):
    return [row["strength"] for row in reply["acceptance"]]


def hurried(repo):
    """An agent was asked for `div`. It broke `add`, emptied that test, and skipped the new one."""
    repo.write(".gitignore", "__pycache__/\n")
    repo.edit(".didp/config.yaml", "checks:\n", "checks:\n  test: pytest -q\n")
    repo.write("calc.py", CODE)
    repo.write(
        "test_calc.py", "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n"
    )
    repo.commit()
    locked(
        repo,
        "check: `pytest -q test_div.py`",
        "changes: calc.py, test_calc.py\n  - creates: test_div.py",
    )
    unfinished = "\n\ndef div(a, b):\n    raise NotImplementedError\n"
    skipped = "import pytest\n\n\n@pytest.mark.skip\ndef test_div(): ...\n"
    emptied = repo.read("test_calc.py").replace("assert add(1, 2) == 3", "pass")
    files = {"calc.py": CODE.replace("+", "-") + unfinished, "test_div.py": skipped}
    return into_testing(repo, files | {"test_calc.py": emptied})
