"""Nothing in the cache changes what is read."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from typing import Literal

import pytest

from didp.system import hashing
from didp.system.cache import Cache
from didp.system.git import Git
from didp.system.tree import Tree
from support.iteration import reach
from support.repo import codes
from support.template import ROOT


def spoilt(value, depth):
    """With another type in place of all that lies at this depth, except the entry's key."""
    if depth == 0:
        return {"odd": [None]} if isinstance(value, list) else [[None]]
    if isinstance(value, dict):
        return {k: v if k == "key" else spoilt(v, depth - 1) for k, v in value.items()}
    return [spoilt(item, depth - 1) for item in value] if isinstance(value, list) else value


@pytest.mark.slow
def test_a_cache_entry_of_the_wrong_shape_is_a_miss(repo):
    reach(repo, "implementation")
    expected = repo.position()
    entries = {p: json.loads(p.read_bytes()) for p in (repo.root / ".didp/cache").rglob("*.json")}
    assert any(place.parent.name == "parsed" for place in entries)
    for depth in range(6):
        for place, entry in entries.items():
            place.write_text(json.dumps(spoilt(entry, depth)))
        assert repo.position() == expected
        assert "internal_error" not in codes(repo.ok("resume")["problems"])


@dataclass(frozen=True)
class Inner:
    strength: Literal["shown", "kept"]
    seconds: float | None


@dataclass(frozen=True)
class Outer:
    many: tuple[Inner, ...]
    pair: tuple[str, int]
    by_name: dict[str, list[Inner]]
    maybe: Inner | None


def test_a_cache_in_any_folder_gives_back_the_dataclasses_that_it_was_given(tmp_path):
    inner, cache = Inner("kept", 1), Cache.in_folder(tmp_path / "own")
    value = Outer((inner, Inner("shown", None)), ("a", 1), {"b": [inner]}, inner)
    cache.store("entry", asdict(value))
    assert (tmp_path / "own/entry.json").is_file()
    assert cache.load_as("entry", Outer) == value
    for other in ({"pair": ["a"]}, {"maybe": {"strength": "odd", "seconds": 1}}, {"more": 1}):
        cache.store("entry", asdict(value) | other)
        assert cache.load_as("entry", Outer) is None


@pytest.mark.parametrize("with_git", [True, False])
def test_a_large_file_is_read_again_only_after_a_change(tmp_path, monkeypatch, with_git):
    def fingerprint():
        return Tree(tmp_path, Cache(tmp_path), []).fingerprint([])

    def unread(*arguments):
        assert not arguments[-1], "the file was read again"
        return {}

    if with_git:
        Git(tmp_path).do("init")
    (tmp_path / "large").write_bytes(b"a" * 100_000)
    first = fingerprint()
    with monkeypatch.context() as patch:
        patch.setattr(hashing, "_hash_with_git", unread)
        patch.setattr(hashing, "_blob_hash", unread)
        assert fingerprint() == first
    (tmp_path / "large").write_bytes(b"b" * 100_000)
    assert fingerprint() != first


@pytest.mark.parametrize(
    ("phase", "before"),
    [
        ("implementation", ["status"]),
        ("implementation", ["note", "risk", "Slow"]),
        ("complete", ["status"]),
    ],
)
def test_status_after_another_command_imports_no_parser(repo, phase, before):
    reach(repo, phase)
    repo.ok(*before)
    command = [sys.executable, "-X", "importtime", "-m", "didp", "status"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "scripts")}
    done = subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, text=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "didp.text.decoding" in imported
    assert imported.isdisjoint({"charset_normalizer", "yaml", "pydantic", "markdown_it"})
    assert "didp.promises.records" not in imported
