"""A file keeps its bytes, and nothing in the cache changes what is read."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from typing import Literal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from didp.system import hashing
from didp.system.cache import Cache
from didp.system.git import Git
from didp.system.tree import Tree
from didp.text.decoding import FormatError, decode, decode_utf8
from didp.text.markdown import plain
from support.iteration import reach
from support.repo import codes
from support.template import ROOT
from support.texts import seeded

STATE = "iteration_state.yaml"


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("Ã© Ã¨ Ã¼")
@example("\x1b\x01 # coding: cp1252 é")
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_write_keeps_the_mark_and_the_byte_order(encoding):
    saved = decode("\ufeffé\r\nb\n".encode(encoding))
    assert saved.text == "é\nb\n"
    assert saved.encode("é\n限\n") == "\ufeffé\r\n限\r\n".encode(encoding)


@pytest.mark.parametrize(
    "data", [b"a\xe4\xb8", b"\xef\xbb\xbfa\xe9 b", "abc".encode("utf-16")[:-1], b"a\0", b"a\x81b"]
)
def test_what_is_cut_or_damaged_is_refused(data):
    with pytest.raises(FormatError, match="cut off or is not text"):
        decode_utf8(data)


def test_a_damaged_byte_in_didps_own_file_is_not_taken_for_another_encoding():
    with pytest.raises(FormatError) as refused:
        decode_utf8("# é\n".encode() + b"# \xff\n")
    assert (refused.value.code, refused.value.line) == ("not_text", 2)


@pytest.mark.parametrize("data", ["abc".encode("utf-16")[:-1], b"a\0", b"a\x81b"])
def test_a_persons_file_that_is_text_in_no_encoding_is_refused(data):
    with pytest.raises(FormatError, match="cut off or is not text"):
        decode(data)


def test_recovery_garbles_no_accent_of_a_journal_that_was_cut_inside_a_character(repo):
    repo.ok("start", "Café")
    [journal] = repo.root.glob("specs/*/*.jsonl")
    whole = journal.read_bytes()
    journal.write_bytes(whole + '{"summary": "é'.encode()[:-1])
    repo.ok("recover")
    assert "Café".encode() in whole and journal.read_bytes().startswith(whole)


def test_a_comment_in_windows_1251_keeps_its_bytes(repo):
    repo.ok("start", "Work")
    place, comment = repo.root / STATE, "# Привет, мир\n".encode("cp1251")
    place.write_bytes(comment + place.read_bytes())
    before = repo.contents()
    [problem] = repo.refused("note", "risk", "Медленно")
    assert (problem["code"], problem["file"]) == ("wrong_encoding", STATE)
    assert repo.contents() == before
    repo.ok("note", "risk", "Slow")
    assert place.read_bytes().startswith(comment) and b"Slow" in place.read_bytes()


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


def test_a_run_of_brackets_is_text_and_a_link_after_it_is_a_link():
    assert plain("[" * 280_000 + " [a [b]](c)") == "[" * 280_000 + " a [b]"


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


def test_a_no_break_space_after_a_key_is_named(repo):
    repo.write(".didp/config.yaml", "checks:\n  test:\xa0make test\n")
    [problem] = repo.refused("start", "Work")
    assert problem["line"] == 2 and "no-break space" in problem["message"]
