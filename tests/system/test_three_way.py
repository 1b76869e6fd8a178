"""One rule decides whether a file is kept, replaced or merged."""

import pytest

from didp.system.three_way import CONFLICT_MARKER, three_way

BASE = b"one\ntwo\nthree\n"
FIRST = b"ONE\ntwo\nthree\n"
LAST = b"one\ntwo\nTHREE\n"
RIVAL = b"1\ntwo\nthree\n"


def crlf(data):
    return data.replace(b"\n", b"\r\n")


@pytest.mark.parametrize(
    ("base", "mine", "new", "outcome", "content"),
    [
        (BASE, FIRST, BASE, "kept", FIRST),
        (BASE, crlf(FIRST), FIRST, "kept", crlf(FIRST)),
        (BASE, None, BASE, "kept", None),
        (None, FIRST, None, "kept", FIRST),
        (BASE, crlf(BASE), LAST, "replaced", LAST),
        (BASE, BASE, None, "replaced", None),
        (None, None, b"", "replaced", b""),
        (BASE, crlf(FIRST), LAST, "merged", b"ONE\ntwo\nTHREE\n"),
        (BASE, b"\xe9\ntwo\nthree\n", LAST, "merged", b"\xe9\ntwo\nTHREE\n"),
        (BASE, FIRST, RIVAL, "conflict", RIVAL),
        (BASE, FIRST, None, "conflict", None),
        (BASE, None, LAST, "conflict", LAST),
        (None, FIRST, LAST, "conflict", LAST),
        (BASE, b"\0" + BASE, LAST, "conflict", LAST),
    ],
)
def test_what_becomes_of_a_file(base, mine, new, outcome, content):
    resolution = three_way(base, mine, new)
    assert (resolution.outcome, resolution.content) == (outcome, content)


def test_a_conflict_looks_the_same_whatever_style_the_users_git_has(repo, monkeypatch):
    repo.git("config", "merge.conflictStyle", "diff3")
    monkeypatch.setattr("tempfile.tempdir", str(repo.root))  # where git reads that setting
    expected = CONFLICT_MARKER + b"\nONE\n=======\n1\n>>>>>>> after updating\ntwo\nthree\n"
    assert three_way(BASE, FIRST, RIVAL).with_markers == expected


def test_without_git_two_edits_are_a_conflict(monkeypatch):
    monkeypatch.setenv("PATH", "")
    resolution = three_way(BASE, FIRST, LAST)
    assert (resolution.outcome, resolution.with_markers) == ("conflict", None)
