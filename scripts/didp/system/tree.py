"""The content of a project, as a hash for each file. Commits and `touch` do not change it."""

import hashlib
import os
import re
import stat
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from didp.core.globs import compile_globs
from didp.core.ledger import Hashes
from didp.core.naming import digest
from didp.system.cache import Cache
from didp.system.git import Git

_NEVER_CONTENT = frozenset(
    {".git", ".didp", "node_modules", ".venv", ".tox", ".DS_Store"}
    | {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
)
_CHUNK_BYTES = 1 << 20
_SMALL_BYTES = 64 * 1024


class Tree:
    def __init__(self, root: Path, cache: Cache, bookkeeping: list[str]) -> None:
        self._root, self._cache = root, cache
        self._bookkeeping = compile_globs(bookkeeping)
        self._fingerprints: dict[tuple[str, ...], str] = {}

    def is_content(self, path: str) -> bool:
        return _NEVER_CONTENT.isdisjoint(path.split("/")) and not self._bookkeeping.match(path)

    @cached_property
    def _listing(self) -> "_Listing":
        listing = _ask_git(self._root)
        return listing if listing.files else _Listing(_walk(self._root, self._cache), None)

    @cached_property
    def files(self) -> Hashes:
        return {path: hash for path, hash in self._listing.files.items() if self.is_content(path)}

    @cached_property
    def litter(self) -> Hashes:
        """What checks have left behind. It is not content for as long as nobody edits it."""
        return self._cache.load("litter")

    def add_litter(self, found: Hashes) -> None:
        self.litter.update(found)
        self._fingerprints.clear()
        self._cache.store("litter", {p: h for p, h in self.litter.items() if p in self.files})

    def look_again(self) -> None:
        self.__dict__.pop("_listing", None)
        self.__dict__.pop("files", None)
        self._fingerprints.clear()

    def content(self, patterns: list[str]) -> Hashes:
        wanted = compile_globs(patterns) if patterns else re.compile("")
        litter = self.litter
        return {p: h for p, h in self.files.items() if litter.get(p) != h and wanted.match(p)}

    def fingerprint(self, patterns: list[str]) -> str:
        key = tuple(patterns)
        if key not in self._fingerprints:
            self._fingerprints[key] = self._remembered_fingerprint(patterns)
        return self._fingerprints[key]

    def _remembered_fingerprint(self, patterns: list[str]) -> str:
        """Filtering and sorting a large tree takes longer than asking git about it."""
        name = f"fingerprints/{digest(patterns)}"
        stamp = self._listing.stamp and digest(
            [self._listing.stamp, self.litter, self._bookkeeping.pattern, sorted(_NEVER_CONTENT)]
        )
        if stamp and (known := self._cache.load(name).get(stamp)):
            return str(known)
        fingerprint = combined_hash(self.content(patterns))
        if stamp:
            self._cache.store(name, {stamp: fingerprint})
        return fingerprint

    def hash_of(self, path: str) -> str:
        """The hash of one file or folder, ignored or not. Empty if there is none."""
        if path in self._listing.files:
            return self._listing.files[path]
        place = self._root / path
        if place.is_dir():
            return combined_hash(self.content([path]))
        return _hash_with_git(Git(self._root), [path]).get(path) or _blob_hash(place) or ""


def combined_hash(files: Hashes) -> str:
    hasher = hashlib.sha1(usedforsecurity=False)
    for path in sorted(files):
        hasher.update(os.fsencode(f"{path}\0{files[path]}\0"))
    return hasher.hexdigest()


class _Listing(NamedTuple):
    files: Hashes
    stamp: str | None  # cheap, and equal only for equal files; a commit changes it


def _ask_git(root: Path) -> _Listing:
    """The index has the hashes of clean files, so only the others are read."""
    git = Git(root)
    doubtful: list[str] = []
    asking = Thread(target=lambda: doubtful.extend(git.uncommitted()))
    asking.start()
    index = git.ask("ls-files", "-z", "--stage", "-v") or ""
    rows, tab = index.split("\0")[:-1], index.find("\t")  # each is "TAG MODE HASH STAGE\tPATH"
    found = {row[tab + 1 :]: row[9 : tab - 2] for row in rows}
    # Git does not look at a file that is assumed unchanged, and a submodule's hash is a commit.
    unlooked = [row[tab + 1 :] for row in rows if not row.startswith(("H 100", "H 120"))]
    asking.join()
    doubtful += unlooked
    doubtful = [path for path in doubtful if _NEVER_CONTENT.isdisjoint(path.split("/"))]
    hashed = _hash_with_git(git, doubtful)
    for path in doubtful:
        place = root / path
        if place.is_dir() and not place.is_symlink():
            found[path] = combined_hash(_ask_git(place).files if (place / ".git").exists() else {})
        elif content := hashed.get(path) or _blob_hash(place):
            found[path] = content
        else:
            found.pop(path, None)
    indexed = hashlib.sha1(os.fsencode(index), usedforsecurity=False).hexdigest()
    return _Listing(found, digest([indexed, {path: found.get(path) for path in doubtful}]))


def _hash_with_git(git: Git, paths: list[str]) -> Hashes:
    """Git applies its line-end rules, so a file's hash is the same before and after a commit."""
    regular = [
        path
        for path in paths
        if "\n" not in path
        and os.path.isfile(git.root / path)
        and not (git.root / path).is_symlink()
    ]
    if not regular or not git.present:
        return {}
    listed = "".join(f"{git.root / path}\n" for path in regular)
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
            if name not in _NEVER_CONTENT and not Path(folder, name, "pyvenv.cfg").exists()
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
