"""The append-only record of a round: one JSON object on each line."""

import json
from contextlib import suppress
from typing import Any

from didp.engine.model.ledger import Event, Ledger
from didp.engine.model.round import Round, replay
from didp.engine.storage.project import reading
from didp.system.files import Files
from didp.system.problems import Unreadable
from didp.text.decoding import FormatError, decode, refuse_conflict_markers

JOURNAL_FORMAT = 1
MAX_JOURNAL_BYTES = 256 * 1024 * 1024
_BLANK_ROUND = Round("", "")
_WAY_OUT = "Run `didp recover`, which keeps every whole line and a copy of this file."


class Journal:
    def __init__(self, files: Files, path: str) -> None:
        self.files, self.path = files, path
        with reading(path, Unreadable, _WAY_OUT):
            data = files.read_bytes(path, MAX_JOURNAL_BYTES) or b""
            self._lines = parse_journal(files.decode(path, data).text)

    @property
    def events(self) -> list[Event]:
        return list(self._lines.values())

    def of_round(self, id: str) -> list[Event]:
        return list(self._round_lines(id).values())

    def ledger(self, id: str) -> Ledger:
        ledger = Ledger()
        with reading(self.path, Unreadable, _WAY_OUT):
            for line, event in self._round_lines(id).items():
                try:
                    ledger.apply(event)
                except (LookupError, TypeError, ValueError, AttributeError) as error:
                    raise _damaged(line) from error
        return ledger

    def replayed(self, id: str) -> dict[str, Any]:
        """The fields of the round as didp last wrote them."""
        return replay(event.get("changes", {}) for event in self.of_round(id))

    def append(self, events: list[Event]) -> None:
        before = self.files.read_bytes(self.path, MAX_JOURNAL_BYTES) or b""
        saved = decode(before)
        text = saved.text if saved.text.endswith("\n") or not saved.text else saved.text + "\n"
        for event in events:
            self._lines[max(self._lines, default=0) + 1] = event
            text += dump_event(event)
        self.files.write_bytes(self.path, saved.encode(text))

    def _round_lines(self, id: str) -> dict[int, Event]:
        """An id can be used again, as by a game that starts afresh: its last start counts."""
        lines = {line: event for line, event in self._lines.items() if event["round"] == id}
        start = max((line for line, event in lines.items() if event["event"] == "start"), default=0)
        return {line: event for line, event in lines.items() if line >= start}


def dump_event(event: Event) -> str:
    line = json.dumps(event, ensure_ascii=False)
    return line.encode(errors="backslashreplace").decode() + "\n"


def parse_journal(text: str) -> dict[int, Event]:
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    # One call parses a long journal in half the time. It cannot name a bad line, though.
    with suppress(ValueError, RecursionError, FormatError):
        events = zip(lines, json.loads(f"[{','.join(lines.values())}]"), strict=True)
        return {number: _checked(event, number) for number, event in events}
    try:
        return {number: parse_event(line, number) for number, line in lines.items()}
    except FormatError:
        refuse_conflict_markers(text)
        raise


def parse_event(line: str, number: int) -> Event:
    try:
        return _checked(json.loads(line), number)
    except (ValueError, RecursionError) as error:
        raise _damaged(number) from error


def _checked(event: Event, number: int) -> Event:
    try:
        newer = event["format"] > JOURNAL_FORMAT
        whole = newer or all(isinstance(event[k], str) for k in ("at", "round", "event", "summary"))
    except (KeyError, TypeError) as error:
        raise _damaged(number) from error
    if newer:
        raise FormatError("newer_format", number, "a newer didp wrote this", "Run `didp update`.")
    if not whole or ("changes" in event and not _are_changes(event["changes"])):
        raise _damaged(number)
    return event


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
