"""Bytes to text and back, keeping the encoding and line ends that a file came with."""

import codecs
import re
from collections import defaultdict, deque
from dataclasses import dataclass

from didp.system.problems import Problem, located

# UTF-32's mark starts like UTF-16's, so it has to be tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


class FormatError(Exception):
    """A text cannot be read. The caller knows which file it came from."""

    def __init__(self, code: str, line: int | None, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.code, self.line, self.cause, self.fix = code, line, cause, fix

    def problem(self, file: str, way_out: str = "") -> Problem:
        return located(self.code, file, self.line, self.cause, f"{self.fix} {way_out}".strip())


@dataclass(frozen=True)
class Saved:
    """A file's text as it was saved, line ends and all."""

    raw: str = ""
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def text(self) -> str:
        return self.raw.replace("\r\n", "\n").replace("\r", "\n")

    def encode(self, text: str) -> bytes:
        """`text` as a replacement for this file. Lines that stay keep their own ends."""
        if "\r" in self.raw:
            text = self._with_line_ends(text)
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode()

    def _with_line_ends(self, text: str) -> str:
        pieces = _LINE_END.split(self.raw)
        ends: dict[str, deque[str]] = defaultdict(deque)
        for line, end in zip(pieces[::2], pieces[1::2], strict=False):
            ends[line].append(end)
        usual = max(("\r\n", "\n", "\r"), key=pieces[1::2].count)
        *lines, rest = text.split("\n")
        return (
            "".join(line + (ends[line].popleft() if ends[line] else usual) for line in lines) + rest
        )


def decode(data: bytes) -> Saved:
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", "utf-8"))
    try:
        raw = data[len(mark) :].decode(encoding)
    except UnicodeDecodeError as error:
        # Old Windows editors save cp1252. A file that has UTF-8 in it too is damaged instead,
        # and one that ends inside a character was cut.
        has_utf8 = not data.decode(errors="ignore").isascii()
        before = data[len(mark) :][: error.start].decode(encoding, "replace")
        encoding, raw = "cp1252", data.decode("cp1252", "replace")
        if mark or has_utf8 or error.end >= len(data) or "\ufffd" in raw:
            raise _not_text(line_at(before, len(before))) from error
    if "\0" in raw:
        raise _not_text(line_at(raw, raw.index("\0")))
    return Saved(raw, encoding, mark)


def refuse_conflict_markers(text: str) -> None:
    if marker := _CONFLICT.search(text):
        line = line_at(text, marker.start())
        raise FormatError("conflict", line, "git left a merge conflict here", "Keep one side.")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _not_text(line: int) -> FormatError:
    return FormatError("not_text", line, "the file is cut off or is not text", "Save it as UTF-8.")
