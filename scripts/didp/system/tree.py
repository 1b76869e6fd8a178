"""The content of a project, as a hash for each file. Commits and `touch` do not change it."""

import re
from functools import cached_property
from pathlib import Path

from didp.core.globs import compile_globs, is_pattern
from didp.core.ledger import Hashes
from didp.core.naming import digest
from didp.system.cache import Cache
from didp.system.git import Git
from didp.system.listing import NEVER_CONTENT, Listing, combined_hash, hash_files


class Tree:
    def __init__(self, root: Path, cache: Cache, bookkeeping: list[str]) -> None:
        self._root, self._cache = root, cache
        self._bookkeeping = compile_globs(bookkeeping)
        self._listing = Listing(root, cache)
        self._fingerprints: dict[tuple[str, ...], str] = {}

    def is_content(self, path: str) -> bool:
        return NEVER_CONTENT.isdisjoint(path.split("/")) and not self._bookkeeping.match(path)

    @cached_property
    def files(self) -> Hashes:
        return {path: hash for path, hash in self._listing.files().items() if self.is_content(path)}

    @cached_property
    def litter(self) -> Hashes:
        """What checks have left behind. It is not content for as long as nobody edits it."""
        return self._cache.load("litter")

    def add_litter(self, found: Hashes) -> None:
        self.litter.update(found)
        self._fingerprints.clear()
        self._cache.store("litter", {p: h for p, h in self.litter.items() if p in self.files})

    def look_again(self) -> None:
        self._listing = Listing(self._root, self._cache)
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
            [self._listing.stamp, self.litter, self._bookkeeping.pattern, sorted(NEVER_CONTENT)]
        )
        if stamp and (known := self._cache.load(name).get(stamp)):
            return str(known)
        fingerprint = combined_hash(self.content(patterns))
        if stamp:
            self._cache.store(name, {stamp: fingerprint})
        return fingerprint

    def hashes_of(self, paths: list[str]) -> Hashes:
        """For each file (ignored or not), folder or pattern, one hash. Empty if it is missing."""
        found = hash_files(Git(self._root), list(dict.fromkeys(paths)))
        for path in (path for path in paths if path not in found):
            is_many = is_pattern(path) or (self._root / path).is_dir()
            found[path] = combined_hash(self.content([path])) if is_many else ""
        return found
