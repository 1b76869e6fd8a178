"""Find a target by name, and carry it out as one transaction."""

import difflib
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from didp.engine.storage.project import Project
from didp.install.installation import remove_empty_folders
from didp.install.integrations.setup import Setup
from didp.system import transaction
from didp.system.files import Files
from didp.system.problems import Problem
from didp.text.decoding import decode


@dataclass(frozen=True)
class Change:
    path: str
    action: str  # create, change or delete
    diff: str


@dataclass(frozen=True)
class SetupResult:
    changes: list[Change]
    effects: list[str]
    notes: list[str]
    warnings: list[Problem]


def targets() -> dict[str, ModuleType]:
    names = ("agents", "ci", "claude", "git", "precommit")
    return {name: import_module(f"didp.install.integrations.{name}") for name in names}


def set_up(
    root: Path, names: list[str], *, undo: bool = False, dry_run: bool = False
) -> SetupResult:
    project, known = Project(root), targets()
    setups = [Setup(name, project) for name in names]
    with transaction.project_lock(root, exclusive=not dry_run):
        (transaction.see_unfinished if dry_run else transaction.finish)(project.files)
        for setup in setups:
            module = known[setup.target]
            (module.undo if undo else module.apply)(setup)
        changes = [_change(root, path, data) for path, data in project.files.staged.items()]
        effects = {said: effect for setup in setups for said, effect in setup.effects.items()}
        if not dry_run:
            transaction.commit(project.files)
            for effect in effects.values():
                effect()
            remove_empty_folders(root, [each.path for each in changes if each.action == "delete"])
    notes = [note for setup in setups for note in setup.notes]
    warnings = [problem for setup in setups for problem in setup.warnings]
    return SetupResult(changes, list(effects), notes, warnings)


def undo_every_setup(root: Path, *, dry_run: bool = False) -> SetupResult:
    return set_up(root, list(targets()), undo=True, dry_run=dry_run)


def _change(root: Path, path: str, data: bytes | None) -> Change:
    before = Files(root).read_bytes(path)
    old, new = (decode(each or b"").text.splitlines() for each in (before, data))
    diff = list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:]
    action = "create" if before is None else "delete" if data is None else "change"
    return Change(path, action, "\n".join(line for line in diff if not line.startswith("@@")))
