"""This repository's own workflow for GitHub Actions."""

import re
import subprocess

import pytest
import yaml

from support.template import ROOT
from support.tools import actionlint

WORKFLOW = ROOT / ".github/workflows/test.yml"


@pytest.mark.slow
def test_the_workflow_passes_actionlint():
    linted = subprocess.run([actionlint(), WORKFLOW], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout + linted.stderr


def test_the_workflow_tests_the_oldest_python_that_the_package_accepts():
    (oldest,) = re.findall(r'requires-python = ">=(.*)"', (ROOT / "pyproject.toml").read_text())
    job = yaml.safe_load(WORKFLOW.read_text())["jobs"]["test"]
    assert oldest in job["strategy"]["matrix"]["python"]
