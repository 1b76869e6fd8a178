"""What a change really does to the tests, by the runner's own word and without didp."""

import json
import os
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from catalog import Change, Files, Project
from mixing import mixed, tests_of
from releases import release, write
from tools import cache_path, node_modules

_TIMED_OUT = 124


@dataclass(frozen=True)
class Run:
    passes: bool
    passed: set[str]
    failed: set[
        str
    ]  # tests, files that could not be loaded, and each `path:line` that did not build
    seconds: float


def known_facts(change: Change) -> dict | None:
    """`facts`, from the cache if it has them. None also if a run does not end in two minutes."""
    kept = cache_path(f"{change} facts.json")
    if not kept.exists():
        project = change.project
        try:
            found = facts(project, release(project, change.old), release(project, change.new))
        except TimeoutError:
            found = None
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())


def facts(project: Project, old: Files, new: Files) -> dict | None:
    """None unless the source and the tests both changed, and each release passes its own tests."""
    with_old_tests = mixed(project, new, old)
    sources = filter(project.is_source, old.keys() & new.keys())  # the plan has to name one
    if all(old[path] == with_old_tests[path] for path in sources):
        return None
    if tests_of(project, old) == tests_of(project, new):
        return None
    before = run_tests(project, old)
    if not before.passes:
        return None
    after = run_tests(project, new)
    if not after.passes:
        return None
    return {
        "fail_without": sorted(run_tests(project, mixed(project, old, new)).failed),
        "old_failing": sorted(run_tests(project, with_old_tests).failed),
        "gone": sorted(before.passed - after.passed),
        "seconds": round(min(before.seconds, after.seconds), 1),
    }


def run_tests(project: Project, files: Files) -> Run:
    options, read_results = _LISTINGS[project.runner]
    with TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        write(root, files, {})
        if project.packages:
            (root / "node_modules").symlink_to(node_modules(project))
        began = time.perf_counter()
        done = subprocess.run(
            f"timeout 120 {project.command} {options}",
            shell=True,
            cwd=root,
            env=os.environ | {"PYTHONPATH": str(root / "src")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        seconds = time.perf_counter() - began
        if done.returncode == _TIMED_OUT:
            raise TimeoutError(project.command)
        passed, failed = read_results(root, done)
    return Run(done.returncode == 0, passed - failed, failed, seconds)


def _read_pytest(root, _done):
    passed, failed, listing = set(), set(), root / "listed.xml"
    for case in ElementTree.parse(listing).iter("testcase") if listing.exists() else ():
        where, name = case.get("classname"), case.get("name").partition("[")[0]
        outcomes = {child.tag for child in case}
        if outcomes & {"failure", "error"}:
            failed.add(f"{where}::{name}" if where else name.replace(".", "/") + ".py")
        elif "skipped" not in outcomes:
            passed.add(f"{where}::{name}")
    return passed, failed


def _read_tape(_root, done):
    passed, failed, name = set(), set(), ""
    for line in done.stdout.partition("\n1..")[0].splitlines():
        if line.startswith("# "):
            name = line[2:]
        elif re.match(r"ok \d+(?!.*# SKIP)", line):
            passed.add(name)
        elif line.startswith("not ok"):
            failed.add(name)
    if done.returncode != 0 and not failed:  # an exception ends the whole run
        failed.add(name)
    return passed, failed


def _read_jest(root, _done):
    """vitest writes the same report. A name is `path::group::title`."""
    passed, failed, listing = set(), set(), root / "listed.json"
    for file in json.loads(listing.read_text())["testResults"] if listing.exists() else ():
        path = os.path.relpath(file["name"], root)
        if file["status"] == "failed" and not file["assertionResults"]:
            failed.add(path)
        for test in file["assertionResults"]:
            name = "::".join([path, *filter(None, test["ancestorTitles"]), test["title"]])
            if test["status"] == "passed":
                passed.add(name)
            elif test["status"] == "failed":
                failed.add(name)
    return passed, failed


def _read_go(_root, done):
    """A subtest counts as part of its test."""
    passed, failed = set(), set()
    for event in map(json.loads, done.stdout.splitlines()):
        name = event.get("Test", "")
        if event["Action"] == "build-output":
            failed.update(re.findall(r"^(?:\./)?(\S+\.go:\d+):", event["Output"]))
        elif event["Action"] == "fail" and name:
            failed.add(name.partition("/")[0])
        elif event["Action"] == "pass" and name and "/" not in name:
            passed.add(name)
    return passed, failed


def _read_cargo(_root, done):
    outcome = r"(?m)^test (\S+)(?: - should panic)? \.\.\. {}$"
    passed = set(re.findall(outcome.format("ok"), done.stdout))
    failed = set(re.findall(outcome.format("FAILED"), done.stdout))
    failed.update(re.findall(r"(?m)^(\S+\.rs:\d+):\d+: error", done.stderr))
    return passed, failed


# For each runner, the options that make it list its tests, and the function that reads the list.
_LISTINGS = {
    "pytest": ("--junit-xml=listed.xml --continue-on-collection-errors", _read_pytest),
    "tape": ("", _read_tape),
    "jest": ("--json --outputFile=listed.json", _read_jest),
    "vitest": ("--reporter=json --outputFile=listed.json", _read_jest),
    "go": ("-json -count=1 -gcflags=-e", _read_go),
    "cargo": ("--no-fail-fast --message-format=short", _read_cargo),
}
