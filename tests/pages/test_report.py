"""`didp report` tells a reviewer what happened, and changes nothing."""

import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support.browser import PHONE, chromium, fits_width, open_page
from support.iteration import PLAN, SPEC, application, check_runs, reach
from support.repo import Repo, codes
from support.story import eventful

MARKUP = "<img src=x onerror=alert(1)> ``` **b** [l](x) </style> {{ 7*7 }} " + "w" * 90


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    repo = application(tmp_path_factory.mktemp("told") / "project")
    return eventful(repo, MARKUP)


@pytest.fixture
def copy(told, tmp_path):
    return Repo(shutil.copytree(told.root, tmp_path / "project"))


def statuses(traced):
    return {each["id"]: each["status"] for each in traced}


def test_each_item_is_traced_to_its_tasks_and_evidence(told):
    report = told.ok("report")
    first, second = report["acceptance"]
    assert statuses(report["acceptance"]) == {"A1": "proven", "A2": "attested"}
    assert [row["code"] for row in first["evidence"]] == ["grep -q limit app.py"]
    assert statuses(first["parts"]) == {"T1": "proven", "T2": "proven"}
    assert statuses(second["parts"]) == {"T3": "attested"}
    assert statuses(report["tasks"])["T4"] == "dropped"
    assert [what.split()[0] for what, _ in report["attested"]] == [
        "A2",
        "T3",
        "lint",
        "Implementation",
    ]
    assert [row["code"] for row in report["checks"]] == ["sh check.sh"]
    assert "200 requests" in report["about"]["Goal"]


def test_the_timeline_has_the_replan_and_the_amendment_with_its_diff(told):
    turns = {m["label"]: m for m in told.ok("report")["moments"] if m["tone"] == "turn"}
    assert list(turns) == ["Replanned", "Amended", "Task dropped", "Waived"]
    spec, plan = turns["Amended"]["diffs"]
    assert (spec["path"], plan["path"]) == (told.spec, told.plan)
    assert "-- A1 The 101st request in a minute gets 429." in spec["lines"]
    assert "+- A1 The 201st request in a minute gets 429." in spec["lines"]


def test_it_runs_nothing_and_leaves_the_tree_clean_and_the_passes_current(copy):
    before = copy.contents(), copy.git("status", "--porcelain"), copy.ok("checkpoints")
    assert Path(copy.ok("report")["path"]).is_file()
    assert (copy.contents(), copy.git("status", "--porcelain"), copy.ok("checkpoints")) == before
    for _ in range(2):
        copy.ok("report", "--out", "review.html")
    assert copy.ok("checkpoints")["checkpoints"] == before[2]["checkpoints"]
    assert check_runs(copy) == 0


def test_an_edit_after_testing_is_not_shown_as_proven(copy):
    copy.write("app.py", "def handle(): 'no more'\n")
    assert statuses(copy.ok("report")["acceptance"])["A1"] == "stale"
    assert check_runs(copy) == 0
    copy.run("validate")
    report = copy.ok("report")
    assert statuses(report["acceptance"])["A1"] == "fails"
    assert "A1" in report["alerts"][0]


def test_a_missing_file_and_a_changed_spec_are_named(copy):
    copy.delete("limiter.py")
    copy.edit(copy.spec, "201st", "999th")
    report = copy.ok("report")
    assert statuses(report["tasks"])["T1"] == "fails"
    assert "201st" in report["acceptance"][0]["title"]
    assert any("spec.md" in alert for alert in report["alerts"])


def test_earlier_iterations_are_found_by_id_whether_done_abandoned_or_quick(copy):
    ids = [copy.state["iteration"]["id"]]
    reach(copy, "complete")
    reach(copy, "spec_lock", goal="Caching")
    ids.append(copy.state["iteration"]["id"])
    copy.ok("abandon", "--reason", "Not worth it")
    assert ids[0] in copy.refused("report")[0]["message"]
    copy.write(".didp/config.yaml", "checks:\n  test: sh check.sh\n")
    copy.ok("start", "--workflow", "quick", "Fix a typo")
    ids.append(copy.state["iteration"]["id"])
    copy.write("app.py", "fixed\n")
    copy.ok("advance")
    copy.ok("advance")
    copy.ok("start", "Something else")

    done, abandoned, quick = (copy.ok("report", id) for id in ids)
    assert (done["state"], statuses(done["acceptance"])["A1"]) == ("Complete", "proven")
    assert abandoned["state"] == "Abandoned in Spec lock"
    assert statuses(abandoned["tasks"]) == {"T1": "open", "T2": "open"}
    assert (quick["state"], quick["checks"][0]["status"]) == ("Complete", "proven")
    assert codes(copy.refused("report", "../..")) == ["unknown_id"]


def test_work_kept_by_hand_is_attested_and_never_proven(repo):
    repo.write("specs/ITER-1/spec.md", SPEC)
    repo.write("specs/ITER-1/implementation_plan.md", PLAN)
    earlier = repo.ok("report", "ITER-1")
    assert (earlier["state"], statuses(earlier["acceptance"])) == ("Kept by hand", {"A1": "open"})
    repo.write(
        "iteration_state.yaml",
        "iteration: {id: ITER-1}\nphase: {name: complete}\nartifacts: {}\n"
        "phase_progress: {completed_tasks: [Write the parser]}\n",
    )
    report = repo.ok("report")
    assert statuses(report["acceptance"]) == {"A1": "attested"}
    assert statuses(report["tasks"])["Write the parser"] == "attested"
    assert "proven" not in statuses(report["steps"]).values()


def test_a_file_that_didp_did_not_write_is_kept(told):
    for taken in ("app.py", "specs"):
        assert codes(told.refused("report", "--out", taken)) == ["foreign_file"]
    assert told.read("app.py").startswith("def handle")


def test_the_markdown_is_only_the_body_and_keeps_words_as_words(told):
    body = told.run("report", "--markdown").out
    assert body.startswith("## Rate limiting\n")
    assert "Next:" not in body
    html = MarkdownIt("commonmark").render(body)
    assert html.count("&lt;img src=x onerror=alert(1)&gt; ``` **b** [l](x)") == 3
    assert html.count('class="language-diff"') == 2
    assert "<img" not in html


def test_the_markdown_fits_a_pull_request(copy):
    for letter in "ab":
        copy.ok("note", "decision", letter * 40_000)
    body = copy.run("report", "--markdown").out
    assert len(body) < 65_536
    assert "Cut short" in body


@pytest.mark.slow
def test_the_page_works_offline_on_a_phone_and_keeps_words_as_words(told):
    url = Path(told.ok("report")["path"]).as_uri()
    with chromium() as browser, open_page(browser, url, PHONE) as page:
        assert fits_width(page)
        assert page.locator("img, script").count() == 0
        assert page.locator("main").inner_text().count(MARKUP) == 4
        assert "201st" in page.locator("ins").nth(1).inner_text()
        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
