"""`uninstall`: take out what didp put in, and nothing that a person wrote."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from didp.engine.session import changing
from didp.engine.storage.workflows import SKILLS
from didp.install.installation import (
    CHECKSUMS,
    RECORDS,
    checksum,
    installed_checksums,
    remove_empty_folders,
)
from didp.system import transaction
from didp.system.problems import Problem, Refused, located, warning
from didp.views.formatter import LAUNCHER


@dataclass
class Removal:
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def require_checksums(root: Path) -> dict[str, str]:
    if checksums := installed_checksums(root):
        return checksums
    cause = "without this list, didp cannot tell its files from yours"
    fix = "If didp is still installed, `didp update` writes it again."
    raise Refused(located("file_missing", CHECKSUMS, None, cause, fix, next="didp update"))


def uninstall(root: Path, *, dry_run: bool) -> Removal:
    """No module may be imported after this: the process may run from the cache that goes."""
    with changing(root) as project:
        files, done = project.files, Removal()
        for path, was in require_checksums(root).items():
            present = files.read_bytes(path)
            if present is None:
                continue
            if checksum(present) == was:
                done.removed.append(path)
            elif _switches_hooks_on(path):
                copy = files.keep_aside(path)
                message = f"{path} would keep the hooks on, so your edited text is now in {copy}"
                done.warnings.append(warning("edit_kept", message, "Delete it when you like."))
                done.removed.append(path)
            else:
                done.kept.append(path)
        done.removed += [path for path in RECORDS if files.exists(path)]
        if dry_run:
            return done
        # The helpers go last, so that an interrupted run can be repeated.
        helpers = [path for path in done.removed if path.startswith(".didp/")]
        for path in done.removed:
            if path not in helpers:
                files.write_bytes(path, None)
        transaction.commit(files)
        for path in sorted(helpers, key=lambda path: path != LAUNCHER):
            files.locate(path).unlink()
    shutil.rmtree(root / ".didp/cache", ignore_errors=True)
    remove_empty_folders(root, done.removed)
    return done


def _switches_hooks_on(path: str) -> bool:
    return path.startswith(SKILLS) and path.endswith(("/hooks.json", "/plugin.json"))
