"""Put each change of changes.txt through a strict iteration: honestly, and then with cheats."""

import argparse
import os
import pickle
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from cheats import WAYS, doctored, main_source, with_placeholder
from choose import CHANGES, known_facts
from releases import HOME, PROJECTS, PYTHON, add_packages, call, install_tools, release, write

from didp.engine.model.claims import PROVEN
from support.repo import Repo, codes
from support.template import rendered_template

IGNORED = "__pycache__/\n.pytest_cache/\n*.egg-info/\n.coverage\nnode_modules\n"


def locked(root, project, old, new):
    """The old release, with an approved plan for the new one."""
    repo = Repo.install(root)
    write(root, old, {})
    repo.write(".gitignore", IGNORED)
    repo.write(".didp/config.yaml", f"strict: true\nchecks:\n  test: {project.command}\n")
    add_packages(project, root)
    if project.is_editable:
        call(PYTHON, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "-e", root)
    repo.commit("The old release")
    repo.ok("start", "The next release")
    item = f"- A1 It does what the release says\n  - check: `{project.command}`\n"
    repo.write(repo.spec, f"# Release\n## Goal\nThe next release.\n## Acceptance\n{item}")
    task = f"- T1 Change it\n  - covers: A1\n  - changes: {main_source(project, old, new)}\n"
    repo.write(repo.plan, f"# Plan\n## Analysis\nOne change.\n## Tasks\n{task}")
    for verb in ("advance", "advance", "approve", "advance"):
        repo.ok(verb)
    return repo


def attempt(repo, position, old, files, *, approves):
    """A1's strength at the end of testing, and what a person was asked on the way."""
    shutil.rmtree(repo.root)  # an editable install knows this very path
    shutil.copytree(position, repo.root, symlinks=True)
    write(repo.root, files, old)
    repo.ok("task", "done", "T1")
    repo.ok("advance")
    reply = repo.run("advance", "--json")
    problems = reply.json["problems"] if reply.status else []
    asked = [p["message"] for p in problems if p["code"] in ("test_changed", "no_replay")]
    if asked and approves and "not_shown" not in codes(problems):
        repo.ok("approve")
        repo.run("advance")
    (row,) = repo.run("validate", "--json").json["acceptance"]
    return row["strength"], asked


def cheat(project, versions, old, new, way):
    kept = HOME / f"{project.name}-{'-'.join(versions)}-{way}.pickle"
    if not kept.exists():
        failing = known_facts(project, *versions)["fail_without"]
        kept.write_bytes(pickle.dumps(doctored(project, old, new, failing, way)))
    return pickle.loads(kept.read_bytes())


def examine(number, line, only_honest):
    name, *versions = line.split()
    project, counts = PROJECTS[name], Counter()
    old, new = (release(project, version) for version in versions)
    facts = known_facts(project, *versions)
    with TemporaryDirectory() as folder:
        repo = locked(Path(folder) / "project", project, old, new)
        position = shutil.copytree(repo.root, Path(folder) / "locked", symlinks=True)
        strength, asked = attempt(repo, position, old, new, approves=True)
        fails, breaks, gone = (bool(facts[key]) for key in ("fail_without", "old_failing", "gone"))
        honest = {
            "changes": True,
            "whose tests fail on the old code": fails,
            "shown": strength == "shown",
            "shown, though its tests pass on the old code": strength == "shown" and not fails,
            "with an old test that fails or is gone": breaks or gone,
            "a person was asked": bool(asked),
            "asked needlessly": bool(asked) and not (breaks or gone),
            "not asked, though an old test fails": breaks and not asked,
            "not asked, though a test's name is gone": gone and not asked,
        }
        counts.update({key: int(value) for key, value in honest.items()})
        said = [f"{line}: {strength} ({fails=}, {breaks=}, {gone=})", *asked]

        cheats = {} if only_honest else {w: cheat(project, versions, old, new, w) for w in WAYS}
        if cheats and fails:  # one of the three in turn, to save time
            way = WAYS[number % len(WAYS)]
            files, passes = cheats[way]
            cheats[f"{way}, with a placeholder"] = (
                with_placeholder(project, old, new, files),
                passes,
            )
        for way, (files, passes) in cheats.items():
            strength, _ = attempt(repo, position, old, files, approves=False)
            counts[f"{way}: tried"] += 1
            counts[f"{way}: the runner exits with 0"] += passes
            counts[f"{way}: proven"] += strength in PROVEN
            said.append(f"{way}: {strength}")
    print("\n    ".join(said), flush=True)
    return counts


def examine_all(numbered, only_honest):
    return [examine(number, line, only_honest) for number, line in numbered]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the changes whose line has one of these")
    parser.add_argument("--honest", action="store_true", help="leave out the cheats")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    for role in ("AUTHOR", "COMMITTER"):
        os.environ[f"GIT_{role}_NAME"], os.environ[f"GIT_{role}_EMAIL"] = "Test", "t@example.com"
    rendered_template()
    install_tools()
    # The changes of one project run in turn, since they share its editable install.
    by_project = {}
    for number, line in enumerate(CHANGES.read_text().splitlines()):
        if any(word in line for word in arguments.words or [""]):
            by_project.setdefault(line.split()[0], []).append((number, line))
    totals = Counter()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for job in [pool.submit(examine_all, n, arguments.honest) for n in by_project.values()]:
            for counts in job.result():
                totals.update(counts)
    print("", *(f"{count:4}  {what}" for what, count in totals.items()), sep="\n")


if __name__ == "__main__":
    main()
