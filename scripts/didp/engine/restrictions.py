"""What the state forbids right now, boiled down to plain values that the guard can cache."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from didp.engine.assess import is_history
from didp.engine.model.workflow import Writes
from didp.engine.model.writes import Rules
from didp.engine.proofs.check_runner import Checks
from didp.engine.session import STORES, Request, read
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.project import CONFIG_PATH
from didp.engine.storage.workflows import SKILLS
from didp.install.installation import CHECKSUMS
from didp.text.escaping import clip

# The files that the answer depends on in any project. `Restrictions.sources` has the others.
USUAL_SOURCES = (
    *(store.path for store in STORES.values()),
    *(CONFIG_PATH, SKILLS, CHECKSUMS, __file__),
)


@dataclass
class Restrictions:
    rounds: list[Rules] = field(default_factory=list)
    positions: list[str] = field(default_factory=list)  # for a status line
    trouble: str = ""  # why a state could not be read
    mid_merge: bool = False
    may_land: bool = False  # a merge elsewhere can end the round, with no file here changing
    git_folder: str = ".git"
    sources: list[str] = field(default_factory=list)


def restrictions(root: Path) -> Restrictions:
    session = read(Request(root), Checks("none"))
    project, active = session.project, session.active
    found = Restrictions(mid_merge=project.git.is_mid_merge())
    if git_folder := project.git.folder:
        found.git_folder = os.path.relpath(git_folder, root)
    found.sources = [f"{SKILLS}/{path.name}/workflow.yaml" for path in root.glob(f"{SKILLS}/*")]
    for slot in session.slots.values():
        if slot.error:
            found.trouble = clip(slot.error.problems[0].message, 300)
        if not (work := slot.work):
            continue
        found.sources.append(work.journal.path)
        at = _checkpoint_in_force(work)
        if at or work.workflow.repeat:  # between two rounds, a game's records are still in use
            flag = f" --workflow {work.workflow.name}" if active not in ([], [slot]) else ""
            found.rounds.append(_rules(work, at, flag))
            found.positions.append(_position(work, at))
        found.may_land |= bool(at and work.checkpoint(at).uses("merged"))
    return found


def _checkpoint_in_force(work: LoadedRound) -> str | None:
    """Where the state says the work is, unless it claims a lock that nobody took."""
    if is_history(work):
        return None
    gate = work.checkpoint_with(proof="locked")
    if gate in work.round.claimed and not (work.ledger.lock or work.ledger.hand_kept):
        return gate
    return work.current


def _rules(work: LoadedRound, at: str | None, flag: str) -> Rules:
    def real(pattern: str) -> str:
        """The guard follows links, so the rules have to."""
        root = work.project.root
        return os.path.relpath(os.path.realpath(root / work.place(pattern)), root)

    kept = {}
    for path in map(work.place, (work.store.path, work.journal.path, "{lock}", "{record}")):
        kept[real(path)] = (
            f"{path} is kept by didp. Record progress with its commands instead, such as "
            f"`didp advance{flag}` and `didp note{flag}`. `didp resume{flag}` shows the step."
        )
    locked = work.ledger.lock.files.values() if work.ledger.lock else ()
    documents = [file.path for file in locked if file.path != CONFIG_PATH]
    for path in documents if work.ledger.amending is None else ():
        kept[real(path)] = (
            f"{path} is locked. If the scope has to change, run "
            f"`didp amend{flag} --reason '<why>'`, edit it, and ask the user to approve. "
            f"To record a finished task, run `didp task{flag} done <id>`."
        )
    writes = work.checkpoint(at).writes if at else Writes()
    own = [real(path) for path in ("{dir}", *work.round.artifacts.values())]
    only = None
    if writes.only is not None:
        amendable = documents if work.ledger.amending is not None else []
        only = _outermost([real(pattern) for pattern in (*writes.only, *amendable)])
    visit_id = f"{work.round.id} {at} {work.ledger.moved_at}"
    return Rules(at or "", visit_id, flag, kept, own, only, list(writes.ask))


def _outermost(patterns: list[str]) -> list[str]:
    """Without those inside another, since a denial lists them."""
    folders = tuple(f"{pattern}/" for pattern in patterns)
    return [pattern for pattern in dict.fromkeys(patterns) if not pattern.startswith(folders)]


def _position(work: LoadedRound, at: str | None) -> str:
    if work.workflow.plain:
        point = work.checkpoint(at) if at else None
        doing = (point.doing or point.title) if point else "finished"
        return clip(f"{work.store.phase(work.round)}: {doing}", 100)
    tasks, left = work.tasks(), work.open_tasks()
    if at and work.checkpoint(at).uses("tasks") and left:
        count = f"{len(tasks) - len(left)}/{len(tasks)}"
        return clip(f"{at} {count}: {left[0].id} {left[0].title}", 100)
    return clip(f"{at}: {work.round.title or work.round.id}", 100)
