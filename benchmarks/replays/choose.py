"""Add to changes.txt. It runs no didp, so didp's results cannot steer the choice.

A pair of releases qualifies if the tests changed, and so did a source file that both have; each
release passes its own tests here; and no run takes two minutes.

- pytest and tape: each named project's newest four pairs of consecutive releases that qualify.
- vitest and jest: each named project's newest three that also have tests that fail on the old code.
- Go and Rust: the first five such pairs in `debian.libraries`, whose suite takes 15 s at most.
  A crate that needs another crate, even for its tests, cannot pass them here.

A project or language that is in changes.txt already keeps its lines.
"""

import json
import re
from itertools import islice, pairwise

import debian
from catalog import CHANGES, NAMED, Change, listed_changes, project_called
from tools import PYTHON, call
from truth import known_facts

RELEASES_LOOKED_AT = 13
MOST_SECONDS = 15


def _from_releases(project):
    versions = _newest_first(project)[:RELEASES_LOOKED_AT]
    changes = (Change(project, old, new) for new, old in pairwise(versions))
    if project.runner in ("pytest", "tape"):
        return islice(filter(known_facts, changes), 4)
    return islice(filter(_fails_on_the_old_code, changes), 3)


def _from_debian(prefix):
    libraries = debian.libraries(prefix)
    changes = (Change(project_called(name), old, new) for name, old, new in libraries)
    return islice(filter(_is_quick, filter(_fails_on_the_old_code, changes)), 5)


def _fails_on_the_old_code(change):
    facts = known_facts(change)
    return bool(facts and facts["fail_without"])


def _is_quick(change):
    return known_facts(change)["seconds"] <= MOST_SECONDS


def _newest_first(project):
    if project.registry == "npm":
        versions = json.loads(call("npm", "view", project.name, "versions", "--json"))[::-1]
    else:
        listing = call(PYTHON, "-m", "pip", "index", "versions", project.name)
        versions = listing.splitlines()[1].partition(": ")[2].split(", ")
    if project.last_with_tests:
        versions = versions[versions.index(project.last_with_tests) :]
    return [version for version in versions if re.fullmatch(r"[\d.]+", version)]


def _add(changes):
    for change in changes:
        print(change, flush=True)
        with CHANGES.open("a") as file:
            print(change, file=file)


def main():
    listed = {change.project.name for change in listed_changes()}
    for project in NAMED:
        if project.name not in listed:
            _add(_from_releases(project))
    for prefix in ("golang-", "librust-"):
        if not any(name.startswith(prefix) for name in listed):
            _add(_from_debian(prefix))


if __name__ == "__main__":
    main()
