"""Each line of a journal is checked once, and a bad one is named."""

import json

import pytest

from didp.engine.storage.journal import parse_journal
from didp.system.cache import Cache
from didp.text.decoding import FormatError

WHOLE = {"format": 1, "at": "now", "round": "R", "event": "note", "summary": "Noted"}
DAMAGED = [
    [],
    {"format": 1},
    WHOLE | {"format": "1"},
    WHOLE | {"summary": 7},
    WHOLE | {"changes": None},
    WHOLE | {"changes": {"set": []}},
    WHOLE | {"changes": {"set": {"complete": "yes"}}},
    WHOLE | {"changes": {"set": {"title": None}}},
    WHOLE | {"changes": {"set": {"artifacts": {"spec": 1}}}},
    WHOLE | {"changes": {"add": {"claimed": [1]}}},
    WHOLE | {"changes": {"add": {"title": "more"}}},
    WHOLE | {"changes": {"remove": {"title": ["more"]}}},
]
UNUSUAL = [
    WHOLE | {"event": "of a later didp", "more": 1},
    WHOLE | {"summary": "half a pair: \ud83d", "changes": {"add": {"risks": ["\ud83d"]}}},
    WHOLE | {"changes": {"set": {"locked": None, "later": 1}, "add": {"later_list": [1]}}},
]


def journal(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def fault_in(data, cache=None):
    with pytest.raises(FormatError) as raised:
        parse_journal(data, cache, "journal")
    return raised.value.code, raised.value.line


@pytest.mark.parametrize("row", DAMAGED, ids=str)
def test_a_line_of_the_wrong_shape_is_named(row):
    assert fault_in(journal(WHOLE, row)) == ("journal_torn", 2)


def test_what_is_only_unusual_is_read():
    assert [vars(event) for event in parse_journal(journal(*UNUSUAL)).values()] == UNUSUAL


def test_a_newer_format_is_no_damage():
    assert fault_in(journal(WHOLE, {"format": 2})) == ("newer_format", 2)


def test_only_utf8_is_read():
    assert fault_in(journal(WHOLE) + journal(WHOLE).replace(b"Noted", b"Caf\xe9")) == (
        "not_text",
        2,
    )


def test_the_cache_vouches_only_for_the_bytes_that_were_checked(tmp_path):
    cache = Cache(tmp_path)
    assert len(parse_journal(journal(WHOLE), cache, "journal")) == 1
    for _ in range(2):
        assert fault_in(journal(WHOLE, {"format": 1}), cache) == ("journal_torn", 2)
