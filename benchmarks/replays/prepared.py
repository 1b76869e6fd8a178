"""What prepare.py keeps about a change. Delete the cache's `*.pickle` after changing a cheat."""

import pickle
from dataclasses import dataclass

from catalog import Change, Files
from tools import cache_path

CHEATS = ("skipped", "emptied", "bent", "placeholder", "no-assertions")


@dataclass(frozen=True)
class Cheat:
    title: str
    files: Files
    passes: bool  # the runner exits with 0


@dataclass(frozen=True)
class Prepared:
    old: Files
    new: Files
    main_source: str
    facts: dict
    cheats: dict[str, Cheat]  # those of CHEATS that can be made from this change


def path_of(change: Change):
    return cache_path(f"{change}.pickle")


def load(change: Change) -> Prepared:
    return pickle.loads(path_of(change).read_bytes())
