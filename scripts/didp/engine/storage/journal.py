"""The append-only record of a round: one JSON object on each line."""

import json
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeVar

from didp.engine.model.events import Event, Noted, Started
from didp.engine.model.ledger import Ledger
from didp.engine.model.round import Round, replay
from didp.engine.storage.project import reading
from didp.system.files import Files
from didp.system.problems import Unreadable
from didp.text.decoding import FormatError, decode, refuse_conflict_markers

JOURNAL_FORMAT = 1
MAX_JOURNAL_BYTES = 256 * 1024 * 1024
MALFORMED = (LookupError, TypeError, ValueError, AttributeError)  # what a bad event raises
_TEXTS = itemgetter("at", "round", "event", "summary")  # which each event has
_BLANK_ROUND = Round("", "")
_WAY_OUT = "Run `didp recover`, which keeps every whole line and a copy of this file."


L = TypeVar("L", bound=Ledger)


class Journal:
    def __init__(self, files: Files, path: str) -> None:
        self.files, self.path = files, path
        with reading(path, Unreadable, _WAY_OUT):
            data = files.read_bytes(path, MAX_JOURNAL_BYTES) or b""
            self._lines = parse_journal(data)

    @property
    def events(self) -> list[Event]:
        return list(self._lines.values())

    def of_round(self, id: str) -> list[Event]:
        return list(self._by_round.get(id, {}).values())

    def fold(self, id: str, ledger: L) -> L:
        with reading(self.path, Unreadable, _WAY_OUT):
            for line, event in self._by_round.get(id, {}).items():
                try:
                    # Notes are most of a long journal, and change no ledger.
                    if not isinstance(event, Noted):
                        ledger.apply(event)
                except MALFORMED as error:
                    raise _damaged(line) from error
        return ledger

    def replayed(self, id: str) -> dict[str, Any]:
        """The fields of the round as didp last wrote them."""
        return replay(event.changes or {} for event in self.of_round(id))

    def append(self, events: list[Event]) -> None:
        before = self.files.read_bytes(self.path, MAX_JOURNAL_BYTES) or b""
        saved = decode(before)
        text = saved.text if saved.text.endswith("\n") or not saved.text else saved.text + "\n"
        for event in events:
            self._lines[max(self._lines, default=0) + 1] = event
            text += dump_event(event)
        vars(self).pop("_by_round", None)
        with reading(self.path):
            self.files.write_bytes(self.path, saved.encode(text))

    @cached_property
    def _by_round(self) -> dict[str, dict[int, Event]]:
        """An id can be used again after a fresh start, so its last start counts."""
        rounds: dict[str, dict[int, Event]] = {}
        for line, event in self._lines.items():
            if event.round not in rounds or isinstance(event, Started):
                rounds[event.round] = {}
            rounds[event.round][line] = event
        return rounds


def dump_event(event: Event) -> str:
    line = json.dumps(vars(event), ensure_ascii=False)
    return line.encode(errors="backslashreplace").decode() + "\n"


def parse_journal(data: bytes) -> dict[int, Event]:
    lines = {number: line for number, line in enumerate(data.split(b"\n"), 1) if line.strip()}
    # One call parses a long journal in half the time. It cannot name a bad line, though.
    with suppress(ValueError, RecursionError, FormatError):
        events = zip(lines, json.loads(b"[%b]" % b",".join(lines.values())), strict=True)
        return {number: _checked(event, number) for number, event in events}
    refuse_conflict_markers(text := decode(data).text)
    rows = enumerate(text.split("\n"), 1)
    return {number: parse_event(line, number) for number, line in rows if line.strip()}


def parse_event(line: str | bytes, number: int) -> Event:
    try:
        return _checked(json.loads(line), number)
    except (ValueError, RecursionError) as error:
        raise _damaged(number) from error


def _checked(event: Any, number: int) -> Event:
    try:
        newer = event["format"] > JOURNAL_FORMAT
        whole = newer or set(map(type, _TEXTS(event))) == {str}
    except (KeyError, TypeError) as error:
        raise _damaged(number) from error
    if newer:
        raise FormatError("newer_format", number, "a newer didp wrote this", "Run `didp update`.")
    if not whole or ("changes" in event and not _are_changes(event["changes"])):
        raise _damaged(number)
    return Event.from_json(event)


def _are_changes(changes: Any) -> bool:
    return isinstance(changes, dict) and all(
        isinstance(values, dict) and all(_fits(kind, *pair) for pair in values.items())
        for kind, values in changes.items()
    )


def _fits(kind: str, name: str, value: Any) -> bool:
    """Whether a field of a round can be changed so. A later didp may know more fields."""
    usual = getattr(_BLANK_ROUND, name, value)
    if kind != "set" and not isinstance(usual, list):
        return False
    if not isinstance(value, type(usual)):
        return name == "locked" and value is None
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return usual is value or all(isinstance(item, str) for item in items)


def _damaged(line: int) -> FormatError:
    return FormatError("journal_torn", line, "this line is not a whole event", "")
