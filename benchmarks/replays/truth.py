"""What a change really does to the tests, by the runner's own word and without didp."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from releases import Files, Project, add_packages, write

_TIMED_OUT = 124


@dataclass(frozen=True)
class Run:
    passes: bool
    passed: set[str]
    failed: set[str]  # tests, and the files that could not be loaded


def run_tests(project: Project, files: Files) -> Run:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        write(root, files, {})
        add_packages(project, root)
        is_python = project.registry == "PyPI"
        listing = " --junit-xml=listed.xml --continue-on-collection-errors" if is_python else ""
        done = subprocess.run(
            f"timeout 120 {project.command}{listing}",
            shell=True,
            cwd=root,
            env=os.environ | {"PYTHONPATH": str(root / "src")},
            capture_output=True,
            text=True,
        )
        if done.returncode == _TIMED_OUT:
            raise TimeoutError(project.command)
        passed, failed = _junit(root / "listed.xml") if is_python else _tap(done)
    return Run(done.returncode == 0, passed - failed, failed)


def _junit(path):
    passed, failed = set(), set()
    for case in ElementTree.parse(path).iter("testcase") if path.exists() else ():
        where, name = case.get("classname"), case.get("name").partition("[")[0]
        outcomes = {child.tag for child in case}
        if outcomes & {"failure", "error"}:
            failed.add(f"{where}::{name}" if where else name.replace(".", "/") + ".py")
        elif "skipped" not in outcomes:
            passed.add(f"{where}::{name}")
    return passed, failed


def _tap(done):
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


def facts(project: Project, old: Files, new: Files) -> dict | None:
    """None unless the source and the tests both changed, and each release passes its own tests."""
    changed = [path for path in {*old, *new} if old.get(path) != new.get(path)]
    if not any(map(project.is_source, changed)) or not any(map(project.is_test, changed)):
        return None
    before, after = run_tests(project, old), run_tests(project, new)
    if not (before.passes and after.passes):
        return None
    without = run_tests(project, project.mixed(old, new))
    return {
        "fail_without": sorted(without.failed),
        "old_failing": sorted(run_tests(project, project.mixed(new, old)).failed),
        "gone": sorted(before.passed - after.passed),
    }
