"""Whoever reads an item, wherever it is shown, reads what was typed."""

import html
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support.iteration import PLAN, SPEC, application, reach

pytestmark = pytest.mark.slow
TYPED = r"<br>, \d+\.\d+ or C:\temp\*.txt"


@pytest.fixture(scope="module")
def merged(tmp_path_factory):
    spec = SPEC.replace("The 101st", f"Item {TYPED}\n  - Remark {TYPED}\n  - The 101st")
    spec = spec.replace("No client", f"Goal {TYPED}. No client")
    plan = PLAN.replace("Add a token", f"Task {TYPED}")
    repo = application(tmp_path_factory.mktemp("typed") / "project")
    return reach(repo, "complete", spec=spec, plan=plan)


def words_of(page):
    return html.unescape(re.sub("<[^>]*>", "", page))


def rendered(markdown):
    return words_of(MarkdownIt("commonmark").render(markdown))


def test_in_the_report(merged):
    page = words_of(Path(merged.ok("report")["path"]).read_text())
    for text in (page, rendered(merged.run("report", "--markdown").out)):
        missing = [at for at in ("Goal", "Item", "Remark", "Task") if f"{at} {TYPED}" not in text]
        assert missing == []


def test_in_the_record(merged):
    record = rendered(merged.read(f"{merged.folder}/archive.md"))
    assert f"A1 Item {TYPED}" in record and f"T1 Task {TYPED}" in record


def test_among_the_promises(merged):
    assert f"Item {TYPED}" in merged.run("promises").out
    assert f"Item {TYPED}" in rendered(merged.run("promises", "--markdown").out)
