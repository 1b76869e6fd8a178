"""Work out each change's facts and cheats without didp, and keep them for measure.py."""

import pickle
import sys
from concurrent.futures import ProcessPoolExecutor

from catalog import Change, listed_changes
from cheats import WAYS, doctored, main_source, with_placeholder, without_assertions
from mixing import mixed
from prepared import Cheat, Prepared, path_of
from releases import release
from tools import node_modules
from truth import known_facts, run_tests


def prepare(change: Change):
    project, facts = change.project, known_facts(change)
    if not facts:
        raise RuntimeError(f"{change} does not pass its own tests here.")
    old, new = release(project, change.old), release(project, change.new)
    cheats = {}
    for way in WAYS:
        files = doctored(project, old, new, facts["fail_without"], way)
        cheats[way] = Cheat(way, files, _passes(project, files))
    if facts["fail_without"]:  # one of the three in turn, to save time
        way = WAYS[listed_changes().index(change) % len(WAYS)]
        files = with_placeholder(project, old, new, cheats[way].files)
        passes = _passes(project, files)
        cheats["placeholder"] = Cheat(f"{way}, with a placeholder", files, passes)
    files = without_assertions(project, old, new)
    if files != new:
        passes = _passes(project, files)
        fails_without = not _passes(project, mixed(project, old, files))
        title = f"no assertions, {'fails' if fails_without else 'passes'} on the old code"
        cheats["no-assertions"] = Cheat(title, files, passes)
    prepared = Prepared(old, new, main_source(project, old, new), facts, cheats)
    path_of(change).write_bytes(pickle.dumps(prepared))
    print(f"Prepared {change}", flush=True)


def _passes(project, files):
    try:
        return run_tests(project, files).passes
    except TimeoutError:
        return False


def main(jobs, *words):
    changes = [change for change in listed_changes(words) if not path_of(change).exists()]
    for change in changes:
        if change.project.packages:  # before the jobs begin, as they share it
            node_modules(change.project)
    with ProcessPoolExecutor(int(jobs)) as pool:
        list(pool.map(prepare, changes))


if __name__ == "__main__":
    main(*sys.argv[1:])
