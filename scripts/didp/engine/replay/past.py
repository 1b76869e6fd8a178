"""The files as they were at an earlier moment of a round.

The journal notes a commit, and the hashes of the files that differed from it. Their contents are
in the local cache until git has them.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property

from didp.engine.model.events import Snapshot
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.storage.project import Project
from didp.system.cache import Cache
from didp.system.files import OldFile
from didp.system.git import Git
from didp.system.naming import Hashes, digest

_MOST_LISTED = 200
_MOST_KEPT_BYTES = 200 << 20
_EXECUTABLE, _LINK = "100755", "120000"


class Forgotten(Exception):
    """This clone cannot tell what a file was. The text says why."""


def take_snapshot(work: LoadedRound, *, keep_contents: bool = True) -> Snapshot:
    present, uncommitted = work.tree.content([]), work.tree.uncommitted()
    files = present if uncommitted is None else {p: present.get(p, "") for p in uncommitted}
    if keep_contents:
        _keep(work.project, files)
    commit = None if uncommitted is None else work.project.git.head
    if len(files) <= _MOST_LISTED:
        return {"commit": commit, "files": files}
    work.project.cache.store(f"past/{digest(files)}", files)
    return {"commit": commit, "files": digest(files)}


def _keep(project: Project, files: Hashes) -> None:
    import shutil

    room = _MOST_KEPT_BYTES
    for path, content in files.items():
        place, kept = project.root / path, project.cache.folder / "past" / content
        with suppress(OSError):  # a replay will say what it lacks
            if content and not kept.exists() and (size := place.lstat().st_size) <= room:
                room -= size
                kept.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(place, kept, follow_symlinks=False)


class Past:
    def __init__(
        self, work: LoadedRound, snapshot: Snapshot, later: Mapping[str, str] = {}
    ) -> None:
        """`later` names, for files that others have changed since, the commit that has theirs."""
        self._work, self._git, self._snapshot = work, work.project.git, snapshot
        self._later = later
        self._links: set[str] = set()
        self._checked_out = cache(self._git.checked_out)

    @cached_property
    def changes(self) -> Hashes:
        """Each file that differs now, with the hash that it had; empty if it was not there."""
        tree, commit, differing = self._work.tree, self._snapshot["commit"], self._differing()
        present = tree.content([])
        suspects = (
            [*self._committed_since(commit), *(tree.uncommitted() or ())] if commit else present
        )
        paths = sorted(filter(tree.is_content, {*suspects, *differing, *self._later}))
        before = (self._hashes(commit, paths) if commit else {}) | differing
        for other in set(self._later.values()):
            theirs = [path for path in paths if self._later.get(path) == other]
            before |= dict.fromkeys(theirs, "") | self._hashes(other, theirs)
        outputs = tree.files.keys() - present.keys()
        changed = (p for p in paths if before.get(p, "") != present.get(p, "") and p not in outputs)
        return {p: before.get(p, "") for p in changed if not self._is_same_submodule(p, before)}

    def file(self, path: str) -> OldFile | None:
        """One of `changes`, as it was."""
        if not (content := self.changes[path]):
            return None
        blob, is_executable = content.removesuffix("+x"), content.endswith("+x")
        kept = self._work.project.cache.folder / "past" / content
        if kept.is_symlink():
            return OldFile(os.fsencode(os.readlink(kept)), is_link=True)
        data = kept.read_bytes() if kept.is_file() else self._checked_out(blob, path)
        if data is None:
            raise Forgotten(f"neither git nor didp's cache has {path} as it was")
        return OldFile(data, is_executable, path in self._links)

    def _committed_since(self, commit: str) -> list[str]:
        if commit == self._git.head:
            return []
        if not self._git.has_commit(commit):
            raise Forgotten(f"this clone lacks commit {commit[:10]}; fetch the whole history")
        return self._git.changed(commit, self._git.head or "HEAD")

    def _differing(self) -> Hashes:
        files = self._snapshot["files"]
        if not isinstance(files, str):
            return files
        # Its name is its digest, so it can be trusted where the rest of the cache is not.
        listed = Cache(self._work.project.root).load(f"past/{files}")
        if digest(listed) != files:
            raise Forgotten("the list of the files that were not committed is not in this cache")
        return listed

    def _hashes(self, commit: str, paths: list[str]) -> Hashes:
        entries = self._git.entries(commit, paths).items()
        self._links |= {path for path, (mode, _) in entries if mode == _LINK}
        return {p: f"{blob}+x" if mode == _EXECUTABLE else blob for p, (mode, blob) in entries}

    def _is_same_submodule(self, path: str, before: Hashes) -> bool:
        """A commit names a submodule by its commit, and the tree by its files."""
        if not (place := self._work.project.root / path / ".git").exists():
            return False
        inner = Git(place.parent)
        return inner.head == before.get(path) and not inner.uncommitted()
