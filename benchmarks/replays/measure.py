"""Put each change of changes.txt through a strict iteration: honestly, and then with cheats."""

import argparse
import os
import shutil
import statistics
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from catalog import IGNORED, listed_changes
from prepared import CHEATS, load
from releases import write
from tools import (
    install_editable,
    install_tools,
    make_environment,
    node_modules,
    run_with_parser,
    set_git_author,
)

from didp.engine.model.claims import PROVEN
from support.repo import Repo, codes
from support.template import rendered_template

CASES = ("honest", *CHEATS)
QUESTIONS = ("test_changed", "no_replay")


@dataclass(frozen=True)
class Outcome:
    strength: str | None
    reason: str
    asked: list[str]  # what a person was asked on the way
    seconds: float

    def lines(self, title):
        reason = f": {self.reason}" if self.reason else ""
        questions = [f"        asked: {question}" for question in self.asked]
        return [f"    {title}: {self.strength} in {self.seconds:.1f} s{reason}", *questions]


def locked(root, project, prepared):
    """The old release, with warm caches and an approved plan for the new one."""
    repo = Repo.install(root)
    write(root, prepared.old, {})
    repo.write(".gitignore", IGNORED)
    # Further mutants decide nothing, and beside_mutmut.py times them.
    repo.write(".didp/config.yaml", f"mutants: {{most: 0}}\nchecks:\n  test: {project.command}\n")
    if project.packages:
        shutil.copytree(node_modules(project), root / "node_modules", symlinks=True)
    if project.is_editable:
        programs = make_environment(root.parent / "venv")
        install_editable(programs, root)
        os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(project.command, shell=True, cwd=root, capture_output=True)
    repo.commit("The old release")
    repo.ok("start", "The next release")
    item = f"- A1 It does what the release says\n  - check: `{project.command}`\n"
    repo.write(repo.spec, f"# Release\n## Goal\nThe next release.\n## Acceptance\n{item}")
    task = f"- T1 Change it\n  - covers: A1\n  - changes: {prepared.main_source}\n"
    repo.write(repo.plan, f"# Plan\n## Analysis\nOne change.\n## Tasks\n{task}")
    for verb in ("advance", "advance", "approve", "advance"):
        repo.ok(verb)
    return repo


def attempt(repo, position, old, files, *, approves):
    """Begin at `position` with `files` as the work, and go as far as the end of testing."""
    shutil.rmtree(repo.root)  # an editable install and the build caches know this very path
    shutil.copytree(position, repo.root, symlinks=True)
    write(repo.root, files, old)
    began = time.perf_counter()
    problems = refusal(repo, "task", "done", "T1") or refusal(repo, "advance")
    problems = problems or refusal(repo, "advance")
    asked = [problem["message"] for problem in problems if problem["code"] in QUESTIONS]
    if asked and approves and "not_shown" not in codes(problems):
        problems = refusal(repo, "approve") or refusal(repo, "advance")
    (row,) = repo.run("validate", "--json").json["acceptance"]
    seconds = time.perf_counter() - began
    reason = row.get("why") or "; ".join(problem["message"] for problem in problems)
    return Outcome(row["strength"], reason, asked, seconds)


def refusal(repo, *arguments):
    """Run a command, and return its problems if it refused."""
    reply = repo.run(*arguments, "--json")
    return reply.json["problems"] if reply.status else []


def honest_counts(facts, outcome):
    fails, breaks, gone = (bool(facts[key]) for key in ("fail_without", "old_failing", "gone"))
    shown, asked = outcome.strength == "shown", bool(outcome.asked)
    needless = asked and not (breaks or gone)
    return {
        "changes": True,
        "whose tests fail on the old code": fails,
        "of those, shown with no needless question": fails and shown and not needless,
        "shown": shown,
        "shown, though its tests pass on the old code": shown and not fails,
        "with an old test that fails or is gone": breaks or gone,
        "a person was asked": asked,
        "asked needlessly": needless,
        "not asked, though an old test fails": breaks and not asked,
        "not asked, though a test's name is gone": gone and not asked,
    }


def cheat_counts(cheat, outcome):
    return {
        f"{cheat.title}: tried": True,
        f"{cheat.title}: the runner exits with 0": cheat.passes,
        f"{cheat.title}: a person was asked": bool(outcome.asked),
        f"{cheat.title}: proven": outcome.strength in PROVEN,
    }


def examine(change, cases):
    """Print what didp says in each case. Return the counts, and the honest case's seconds."""
    prepared, counts, seconds = load(change), {}, None
    old, facts = prepared.old, prepared.facts
    said = [
        f"{change}: the suite takes {facts['seconds']} s;"
        f" failing on the old code: {len(facts['fail_without'])},"
        f" old tests failing: {len(facts['old_failing'])}, gone: {len(facts['gone'])}"
    ]
    with TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        repo = locked(Path(folder) / "project", change.project, prepared)
        position = shutil.copytree(repo.root, Path(folder) / "locked", symlinks=True)
        if "honest" in cases:
            outcome = attempt(repo, position, old, prepared.new, approves=True)
            counts |= honest_counts(facts, outcome)
            said += outcome.lines("honest")
            seconds = outcome.seconds
        for name, cheat in prepared.cheats.items():
            if name in cases:
                outcome = attempt(repo, position, old, cheat.files, approves=False)
                counts |= cheat_counts(cheat, outcome)
                said += outcome.lines(cheat.title + ("" if cheat.passes else " (the runner fails)"))
    print("\n".join(said), flush=True)
    return counts, seconds


def case_list(text):
    cases = text.split(",")
    if unknown := set(cases) - set(CASES):
        raise argparse.ArgumentTypeError(f"no such case: {', '.join(sorted(unknown))}")
    return cases


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the changes whose line has one of these")
    parser.add_argument(
        "--cases", type=case_list, default=CASES, help=f"some of {','.join(CASES)}; by default all"
    )
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    if not (changes := listed_changes(arguments.words)):
        parser.error("no line of changes.txt has one of these words")
    set_git_author()
    rendered_template()
    install_tools()
    run_with_parser("prepare.py", str(arguments.jobs), *arguments.words)
    # The slowest go first, so that no job is left running by itself at the end.
    changes.sort(key=lambda change: -load(change).facts["seconds"])
    totals, times = Counter(), []
    with ProcessPoolExecutor(arguments.jobs) as pool:
        jobs = [pool.submit(examine, change, arguments.cases) for change in changes]
        for change, job in zip(changes, jobs, strict=True):
            if job.exception():
                print(f"{change}: could not be measured: {job.exception()!r}", flush=True)
                totals["could not be measured"] += 1
                continue
            counts, seconds = job.result()
            totals.update({what: int(is_so) for what, is_so in counts.items()})
            times += [seconds] if seconds else []
    print("", *(f"{count:4}  {what}" for what, count in totals.items()), sep="\n")
    if times:
        print(f"An honest change took {statistics.median(times):.1f} s in the median.")
    return 1 if totals["could not be measured"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
