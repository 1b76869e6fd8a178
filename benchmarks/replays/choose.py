"""Write changes.txt. It runs no didp, so didp's results cannot steer the choice.

For each project it takes the newest pairs of consecutive releases for which `truth.facts` has an
answer: the source and the tests both changed, and each release passes its own tests here.
A pair for which a run does not end in two minutes is left out.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from releases import HOME, PROJECTS, PYTHON, call, install_tools, release
from truth import facts

CHANGES = Path(__file__).with_name("changes.txt")
FROM_EACH, LOOKED_AT = 4, 12


def known_facts(project, old, new):
    """Releases never change, so each pair is examined once."""
    kept = HOME / f"{project.name}-{old}-{new}.json"
    if not kept.exists():
        try:
            found = facts(project, release(project, old), release(project, new))
        except TimeoutError:
            found = None
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())


def _newest_first(project):
    if project.registry == "npm":
        versions = json.loads(call("npm", "view", project.name, "versions", "--json"))[::-1]
    else:
        listing = call(PYTHON, "-m", "pip", "index", "versions", project.name)
        versions = listing.splitlines()[1].partition(": ")[2].split(", ")
    return [version for version in versions if re.fullmatch(r"[\d.]+", version)]


def _choose(project):
    chosen = []
    for new, old in pairwise(_newest_first(project)[: LOOKED_AT + 1]):
        if len(chosen) < FROM_EACH and known_facts(project, old, new):
            chosen.append(f"{project.name} {old} {new}\n")
            print(chosen[-1], end="", flush=True)
    return "".join(chosen)


if __name__ == "__main__":
    install_tools()
    with ThreadPoolExecutor(4) as pool:
        CHANGES.write_text("".join(pool.map(_choose, PROJECTS.values())))
