"""A file keeps its bytes, and odd characters are read as text or named."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from didp.text.decoding import FormatError, decode, decode_utf8
from didp.text.markdown import plain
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


def test_a_run_of_brackets_is_text_and_a_link_after_it_is_a_link():
    assert plain("[" * 280_000 + " [a [b]](c)") == "[" * 280_000 + " a [b]"


def test_a_no_break_space_after_a_key_is_named(repo):
    repo.write(".didp/config.yaml", "checks:\n  test:\xa0make test\n")
    [problem] = repo.refused("start", "Work")
    assert problem["line"] == 2 and "no-break space" in problem["message"]
