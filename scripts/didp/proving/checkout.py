"""The project's files as they are now."""

from pathlib import Path
from typing import NamedTuple

from didp.system.cache import Cache
from didp.system.git import Git
from didp.system.tree import Tree


class Checkout(NamedTuple):
    root: Path
    git: Git
    cache: Cache
    tree: Tree
