"""A designer's project at a chosen point, and the edits that an agent would make in it."""

import re

from support import positions
from support.interview import interview
from support.node import link_packages
from support.repo import Repo

FIRST = ["Interview complete", "PROJECT.md created", "Code generated"]
LATER = ["Feature selected", "Mini-interview complete", "Rules implemented", "UI implemented"]
LAST = ["Code compiles", "Ready for playtest"]
DESIGN = """# Kite Race

## Identity
**Theme:** Kites over a beach

## Core Mechanics

### Components
- **Cards:** Gusts

### Turn Structure
Sequential

### Round End
All have flown

### Game End
The wind drops

## Deferred Ideas
- [ ] Tangled lines
- [ ] Storms (captured Phase 1)
"""
REST = """
export const rest = action({
  label: 'Rest',
  play({ G, player }) {
    G.scores[player] += 1
  },
})
"""


def state(number=2, ticked=0, status="In Progress", titles=None):
    titles = titles or [*(FIRST if number == 1 else LATER), *LAST]
    boxes = "\n".join(f"- [{'x' if n < ticked else ' '}] {t}" for n, t in enumerate(titles))
    name = "Initial Generation" if number == 1 else "Tangled lines"
    return (
        f"# Kite Race - Design State\n\n## Current Phase\n**Phase:** {number} - {name}\n"
        f"**Status:** {status}\n\n## Progress\n{boxes}\n\n"
        "## Last Action\nAgreed how lines tangle\n\n## Next Steps\nWrite it\n"
    )


def folder(root):
    repo = Repo.install(root, git=False)
    be_strict(repo, False)
    return repo


def at_first_code(root):
    """The interview is over, and the starter has been laid down."""

    def build(place):
        repo = folder(place)
        link_packages(repo.root)
        interview(repo).ok("advance")

    positions.copy(positions.reached("first-code", build), root)
    return Repo(root)


def playable(root):
    """The first phase is finished: the type checker and the bots have passed its own rules."""

    def build(place):
        repo = at_first_code(place)
        write_own_rules(repo)
        finish_phase(repo)

    positions.copy(positions.reached("playable", build), root)
    return Repo(root)


def write_own_rules(repo):
    repo.edit("src/rules/game.ts", "maxPlayers: 6", "maxPlayers: 3")


def write_action(repo):
    repo.write("src/rules/actions.ts", repo.read("src/rules/actions.ts") + REST)


def register_action(repo):
    repo.edit("src/rules/flow.ts", "draw, sell, take }", "draw, rest, sell, take }")
    repo.edit("src/rules/flow.ts", "take, draw, sell }", "take, draw, sell, rest }")


def write_component(repo):
    repo.write("src/ui/RestNote.vue", "<template><p>Resting scores one.</p></template>\n")


def show_action(repo):
    table, button = "src/ui/GameTable.vue", '<Button @pick="table.play(rest)">Rest</Button>'
    repo.edit(table, "game, sell,", "game, rest, sell,")
    repo.edit(table, "<template>", f"<template>{button}")


def be_strict(repo, strict=True):
    others = re.sub(r"(?m)^strict:.*\n", "", repo.read(".didp/config.yaml"))
    repo.write(".didp/config.yaml", f"{others}strict: {str(strict).lower()}\n")


def where(repo, helper="resume"):
    return repo.position(helper, "--workflow", "game")[:2]


def finish_phase(repo):
    while repo.ok("advance")["route"] != "continue":
        pass
