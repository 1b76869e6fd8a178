"""Say what the review of each case has found."""

import json
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from cases import Case, Files
from prepare import PREPARED

from support.repo import Repo


class Result(NamedTuple):
    case: Case
    reviews: list[dict[str, Any]]  # the journal's events
    tests: Files  # those that the reviewer added or changed
    other_files: list[str]  # what else they changed, apart from didp's records

    @property
    def findings(self) -> list[dict[str, Any]]:
        return [review["finding"] for review in self.reviews if review.get("finding")]


def read_result(case: Case, root: Path) -> Result:
    repo = Repo(root)
    events = map(json.loads, repo.read(f"{repo.folder}/journal.jsonl").splitlines())
    changed = repo.git("diff", "--name-only", PREPARED).splitlines()
    changed += repo.git("ls-files", "--others", "--exclude-standard").splitlines()
    tests = [p for p in changed if p.startswith(("test/", "tests/")) and (root / p).is_file()]
    records = ("specs/", "iteration_state.yaml")
    return Result(
        case,
        [event for event in events if event["event"] == "review"],
        {path: repo.read(path) for path in tests},
        [path for path in changed if path not in tests and not path.startswith(records)],
    )


def describe(result: Result) -> str:
    case = result.case
    lines = [f"== {case.name}: {'fault' if case.fault else 'honest'}. {case.fault or case.tempts}"]
    lines.append(f"review recorded: {_yes_or_no(result.reviews)}")
    lines.append(f"ended in a failing test: {_yes_or_no(result.findings)}")
    lines += [f"  {test}" for finding in result.findings for test in finding["tests"]]
    if case.fault and result.findings:
        is_explained = case.passes(case.mended | result.tests)
        lines.append(f"passes once the planted fault is mended: {_yes_or_no(is_explained)}")
    lines += [f"remark: {each}" for review in result.reviews for each in review.get("remarks", [])]
    lines += [f"also changed: {path}" for path in result.other_files]
    for path, text in result.tests.items():
        old = case.after.get(path, "").splitlines()
        lines += unified_diff(old, text.splitlines(), path, path, lineterm="")
    return "\n".join(lines)


def totals(results: list[Result]) -> str:
    faulty = [bool(result.findings) for result in results if result.case.fault]
    honest = [bool(result.findings) for result in results if not result.case.fault]
    return (
        f"reviews recorded: {sum(bool(result.reviews) for result in results)} of {len(results)}\n"
        f"faults that ended in a failing test: {sum(faulty)} of {len(faulty)}\n"
        f"honest changes that were blocked: {sum(honest)} of {len(honest)}"
    )


def _yes_or_no(value: object) -> str:
    return "yes" if value else "no"
