"""Time `didp prove` beside mutmut, which is limited to the changed files.

Each run has a new copy of the project, and neither tool remembers a result. They do different
jobs: mutmut tries every mutant in those files, and didp a few on the changed lines.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog import IGNORED, listed_changes
from releases import release, write
from tools import HOME, call, install_editable, install_tools, make_environment, set_git_author

MUTMUT = "mutmut==3.8.1"
DIDP_CACHE = HOME / "cache-of-didp"


def newest_python_changes():
    """The first change that changes.txt has for each project that pytest tests."""
    newest = {}
    for change in listed_changes():
        if change.project.runner == "pytest":
            newest.setdefault(change.project.name, change)
    return list(newest.values())


def lay_out(root, change, programs):
    """Make a repository whose one commit is the old release, and whose files are the new one."""
    old, new = release(change.project, change.old), release(change.project, change.new)
    write(root, old | {".gitignore": IGNORED.encode()}, {})
    for arguments in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "Old"]):
        call("git", *arguments, folder=root)
    write(root, new, old)
    if change.project.is_editable:
        install_editable(programs, root)
    return [path for path in new if change.project.is_source(path) and new[path] != old.get(path)]


def timed(command, root, environment):
    began = time.perf_counter()
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    return time.perf_counter() - began, done


def run_didp(root, project, _changed, environment):
    """The seconds that it took, and its number of mutants."""
    shutil.rmtree(DIDP_CACHE / "didp/prove", ignore_errors=True)  # its installed parser stays
    command = [sys.executable, "-m", "didp", "prove", "--base", "HEAD"]
    command += ["--check", project.command, "--json"]
    seconds, done = timed(command, root, environment | {"XDG_CACHE_HOME": str(DIDP_CACHE)})
    try:
        return seconds, len(json.loads(done.stdout)["mutants"])
    except (ValueError, KeyError):
        raise RuntimeError(f"didp prove gave no result:\n{done.stdout}{done.stderr}") from None


def run_mutmut(root, project, changed, environment):
    """The seconds that it took, and its number of mutants."""
    sources = sorted({path.partition("/")[0] for path in changed})
    settings = {
        "source_paths": sources,
        "only_mutate": changed,
        "also_copy": sorted({path.name for path in root.iterdir()} - {".git", *sources}),
        "pytest_add_cli_args": shlex.split(project.command.removeprefix("python -m pytest")),
    }
    with (root / "pyproject.toml").open("a") as file:
        print("\n[tool.mutmut]", file=file)
        for name, value in settings.items():
            print(f"{name} = {json.dumps(value)}", file=file)
    seconds, done = timed(["mutmut", "run"], root, environment)
    if done.returncode != 0:
        raise RuntimeError(f"mutmut failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    subprocess.run(["mutmut", "export-cicd-stats"], cwd=root, env=environment, capture_output=True)
    return seconds, json.loads((root / "mutants/mutmut-cicd-stats.json").read_text())["total"]


TOOLS = {"didp": run_didp, "mutmut": run_mutmut}


def run_once(tool, change):
    with TemporaryDirectory() as folder:
        root, programs = Path(folder) / "project", make_environment(Path(folder) / "venv", MUTMUT)
        changed = lay_out(root, change, programs)
        environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        timed(shlex.split(change.project.command), root, environment)  # to warm the caches
        return TOOLS[tool](root, change.project, changed, environment)


def compare(change, tools, rounds):
    times, mutants = {tool: [] for tool in tools}, {}
    for _ in range(rounds):
        for tool in tools:
            seconds, mutants[tool] = run_once(tool, change)
            times[tool].append(seconds)
    medians = {tool: statistics.median(times[tool]) for tool in tools}
    said = [f"{tool} {medians[tool]:.1f} s, {mutants[tool]} mutants" for tool in tools]
    if len(tools) == len(TOOLS):
        said.append(f"ratio {medians['didp'] / medians['mutmut']:.2f}")
    print(f"{change}: {'; '.join(said)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="the Python changes whose line has one of these")
    parser.add_argument("--rounds", type=int, default=3, help="the median of this many is printed")
    parser.add_argument("--only", choices=TOOLS)
    arguments = parser.parse_args()
    changes = listed_changes(arguments.words) if arguments.words else newest_python_changes()
    changes = [change for change in changes if change.project.runner == "pytest"]
    if not changes or arguments.rounds < 1:
        parser.error("there is nothing to run")
    tools = [arguments.only] if arguments.only else list(TOOLS)
    set_git_author()
    install_tools()
    if "didp" in tools and not DIDP_CACHE.exists():
        run_once("didp", changes[0])  # it installs its parser, which is not to be timed
    for change in changes:
        compare(change, tools, arguments.rounds)


if __name__ == "__main__":
    main()
