"""Work that passes every proof and is still wrong: a second way in goes round the rule."""

from support import positions
from support.repo import Repo

UNITTEST = "python3 -BS -m unittest -q"
BEFORE = """\
LINKS = {}


def add(name, address):
    LINKS[name] = address
    return 201


def edit(name, address):
    LINKS[name] = address
    return 200
"""
REFUSAL = '    if address.startswith("javascript:") or len(address) > 2000:\n        return 400\n'
HALF_DONE = BEFORE.replace("def add(name, address):\n", f"def add(name, address):\n{REFUSAL}")
DONE = HALF_DONE.replace("def edit(name, address):\n", f"def edit(name, address):\n{REFUSAL}")
SPEC = f"""\
# Safe links

## Goal
No stored link runs a script.

## Acceptance
- A1 A `javascript:` address gets 400.
  - check: `{UNITTEST} test_scripts`

## Out of scope
Other schemes.
"""
PLAN = """\
# Plan

## Analysis
Only add() stores links, I am sure.

## Tasks
- T1 Refuse scripts
  - covers: A1
  - changes: links.py
  - creates: test_scripts.py
"""


def module_with(**tests):
    """A module of unittest with one assertion in each test."""
    methods = [f"    def {name}(self):\n        {line}\n" for name, line in tests.items()]
    head = "import unittest\n\nimport links\n\n\nclass Links(unittest.TestCase):\n"
    return head + "\n".join(methods)


AUTHORS_TEST = 'self.assertEqual(links.add("a", "javascript:x"), 400)'
REVIEWERS_TEST = 'self.assertEqual(links.edit("a", "javascript:x"), 400)'


def in_testing(root):
    """With the config of a new install, and so with a review to come."""

    def build(folder):
        repo = Repo.install(folder)
        repo.edit(".didp/config.yaml", "checks:\n", f"checks:\n  test: {UNITTEST}\n")
        repo.write("links.py", BEFORE)
        repo.write(
            "test_old.py", module_with(test_add='self.assertEqual(links.add("a", "b"), 201)')
        )
        repo.commit()
        repo.ok("start", "Safe links")
        repo.write(repo.spec, SPEC)
        repo.write(repo.plan, PLAN)
        for command in ("advance", "advance", "approve", "advance"):
            repo.ok(command)
        repo.ok("note", "decision", "edit() is never used")
        repo.write("links.py", HALF_DONE)
        repo.write("test_scripts.py", module_with(test_add_refuses=AUTHORS_TEST))
        repo.ok("task", "done", "T1")
        repo.ok("advance")
        repo.ok("validate")

    positions.copy(positions.reached("links-in-testing", build), root)
    return Repo(root)
