"""Hashes of files, the same as git's, and of whole sets of them."""

import hashlib
import os
import stat
from pathlib import Path

from didp.engine.model.ledger import Hashes
from didp.system.git import Git

_CHUNK_BYTES = 1 << 20


def hash_files(git: Git, paths: list[str]) -> Hashes:
    """Those of `paths` that are files or links."""
    found = _hash_with_git(git, paths)
    others = ((path, blob_hash(git.root / path)) for path in paths if path not in found)
    return found | {path: content for path, content in others if content}


def combined_hash(files: Hashes) -> str:
    """For the journal, where it is compared in other clones and by later versions."""
    hasher = hashlib.sha1(usedforsecurity=False)
    for path in sorted(files):
        hasher.update(os.fsencode(f"{path}\0{files[path]}\0"))
    return hasher.hexdigest()


def folded(files: Hashes) -> int:
    """A hash in which one file can be exchanged: XOR with a part takes it out, or puts it in."""
    total = 0
    for path, content in files.items():
        entry = hashlib.sha1(os.fsencode(f"{path}\0{content}"), usedforsecurity=False)
        total ^= int.from_bytes(entry.digest(), "big")
    return total


def blob_hash(place: Path) -> str | None:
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
