"""Each file of a folder with the hash that git gives it, whether or not there is a repository."""

import hashlib
import os
import re
import stat
from functools import cached_property
from pathlib import Path
from typing import Any

from didp.core.ledger import Hashes
from didp.core.naming import digest
from didp.system.cache import Cache
from didp.system.git import Git

NEVER_CONTENT = frozenset(
    {".git", ".didp", "node_modules", ".venv", ".tox", ".DS_Store"}
    | {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
)
# Git does not look at a file that is assumed unchanged, and a submodule's hash is a commit.
_UNLOOKED = re.compile(r"\0(?!H 1[02]0)[^\t\0]*\t([^\0]*)")
_CHUNK_BYTES = 1 << 20
_SMALL_BYTES = 64 * 1024


class Listing:
    """One look at a folder. The index has the hashes of clean files, so only others are read."""

    def __init__(self, root: Path, cache: Cache) -> None:
        self._git, self._cache = Git(root), cache

    @cached_property
    def stamp(self) -> str | None:
        """Cheap, and equal only for equal files. A commit changes it. None without git."""
        if self._about_index["empty"] and not self._dirty:  # also where git ignores this folder
            return None
        return digest([self._about_index["stamp"], self._dirty])

    def files(self) -> Hashes:
        if self.stamp is None:
            return _walk(self._git.root, self._cache)
        tab = self._index.find("\t")  # each row is "TAG MODE HASH STAGE\tPATH"
        found = {row[tab + 1 :]: row[9 : tab - 2] for row in self._index.split("\0")[:-1]}
        for path, content in self._dirty.items():
            if content:
                found[path] = content
            else:
                found.pop(path, None)
        return found

    @cached_property
    def _index(self) -> str:
        return self._git.ask("ls-files", "-z", "--stage", "-v") or ""

    @cached_property
    def _about_index(self) -> dict[str, Any]:
        """Remembered, since listing a large index costs as much as `git status`."""
        facts = place.stat() if (place := self._git.own_file("index")) else None
        stamp = facts and [facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns]
        name = f"indexes/{digest(str(self._git.root))}"
        known = self._cache.load(name)
        if not stamp or known.get("stamp") != stamp:
            unlooked = _UNLOOKED.findall(f"\0{self._index}")
            known = {"stamp": stamp, "empty": not self._index, "unlooked": unlooked}
            self._cache.store(name, known)
        return known

    @cached_property
    def _dirty(self) -> dict[str, str | None]:
        paths = [*self._about_index["unlooked"], *self._git.uncommitted()]
        paths = [path for path in paths if NEVER_CONTENT.isdisjoint(path.split("/"))]
        hashed = hash_files(self._git, paths)
        return {path: hashed.get(path) or self._nested(path) for path in paths}

    def _nested(self, path: str) -> str | None:
        place = self._git.root / path
        if not (place / ".git").exists():
            return None
        return combined_hash(Listing(place, self._cache).files())


def hash_files(git: Git, paths: list[str]) -> Hashes:
    """Those of `paths` that are files or links."""
    found = _hash_with_git(git, paths)
    others = ((path, _blob_hash(git.root / path)) for path in paths if path not in found)
    return found | {path: content for path, content in others if content}


def combined_hash(files: Hashes) -> str:
    hasher = hashlib.sha1(usedforsecurity=False)
    for path in sorted(files):
        hasher.update(os.fsencode(f"{path}\0{files[path]}\0"))
    return hasher.hexdigest()


def _hash_with_git(git: Git, paths: list[str]) -> Hashes:
    """Git applies its line-end rules, so a file's hash is the same before and after a commit."""
    places = {path: os.path.join(git.root, path) for path in paths if "\n" not in path}
    regular = [
        p for p, place in places.items() if os.path.isfile(place) and not os.path.islink(place)
    ]
    if not regular or not git.present:
        return {}
    listed = "".join(f"{places[path]}\n" for path in regular)
    hashes = git.ask("hash-object", "--stdin-paths", stdin=listed) or ""
    return dict(zip(regular, hashes.split(), strict=False))


def _walk(root: Path, cache: Cache) -> Hashes:
    """Without git, read each file whose size or times have changed since the last look."""
    known = cache.load("hashes")
    seen: dict[str, Any] = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [
            name
            for name in subfolders
            if name not in NEVER_CONTENT and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        for name in names:
            place = Path(folder, name)
            path = place.relative_to(root).as_posix()
            try:
                facts = place.lstat()
            except OSError:
                continue
            stamp = [facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino]
            # A small file is always read: two quick edits can share one tick of the clock.
            trusted = facts.st_size > _SMALL_BYTES and known.get(path, [None])[0] == stamp
            seen[path] = known[path] if trusted else [stamp, _blob_hash(place)]
    if (large := {path: row for path, row in seen.items() if row[0][0] > _SMALL_BYTES}) != known:
        cache.store("hashes", large)
    return {path: content for path, (_, content) in seen.items() if content}


def _blob_hash(place: Path) -> str | None:
    """The hash that git would give, so that `git init` makes nothing stale."""
    try:
        facts = place.lstat()
        hasher = hashlib.sha1(b"blob %d\0" % facts.st_size, usedforsecurity=False)
        if stat.S_ISLNK(facts.st_mode):
            hasher.update(os.fsencode(os.readlink(place)))
        elif stat.S_ISREG(facts.st_mode):
            with place.open("rb") as file:
                while chunk := file.read(_CHUNK_BYTES):
                    hasher.update(chunk)
        else:
            return None
    except OSError:
        return None
    return hasher.hexdigest()
