"""Bytes to text and back, keeping the encoding and line ends that a file came with.

A file that people edit goes through `decode`, where charset-normalizer names the encoding.
A file that only didp writes, such as a journal, goes through `decode_utf8`.
"""

import re
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any, Literal, cast

Codec = Literal["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "cp1252"]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# The library's guess at which text looks best can turn valid UTF-8 into other letters. With next
# to no sample and no threshold, it takes the first encoding that fits all of the bytes.
_FIRST_THAT_FITS: dict[str, Any] = {"steps": 1, "chunk_size": 1, "threshold": 100}
_MARK = "\ufeff"
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


class FormatError(Exception):
    """A text cannot be read. The caller knows which file it came from."""

    def __init__(self, code: str, line: int | None, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.code, self.line, self.cause, self.fix = code, line, cause, fix


@dataclass(frozen=True)
class Saved:
    """A file's text as it was saved, line ends and all."""

    raw: str = ""  # with its byte-order mark, if it has one
    encoding: str = "utf_8"

    @property
    def text(self) -> str:
        return self.raw.removeprefix(_MARK).replace("\r\n", "\n").replace("\r", "\n")

    def encode(self, text: str) -> bytes:
        """`text` as a replacement for this file. Lines that stay keep their own ends."""
        if "\r" in self.raw:
            text = self._with_line_ends(text)
        try:
            return (_MARK + text if self.raw.startswith(_MARK) else text).encode(self.encoding)
        except UnicodeEncodeError as error:
            cause = f"the file is not saved as UTF-8, and cannot hold {error.object[error.start]!r}"
            raise FormatError("wrong_encoding", None, cause, "Save it as UTF-8.") from error

    def _with_line_ends(self, text: str) -> str:
        pieces = _LINE_END.split(self.raw.removeprefix(_MARK))
        ends: dict[str, deque[str]] = defaultdict(deque)
        for line, end in zip(pieces[::2], pieces[1::2], strict=False):
            ends[line].append(end)
        usual = max(("\r\n", "\n", "\r"), key=pieces[1::2].count)
        *lines, rest = text.split("\n")
        return (
            "".join(line + (ends[line].popleft() if ends[line] else usual) for line in lines) + rest
        )


def decode(data: bytes) -> Saved:
    """Read a file that a person may have saved, in any of the usual encodings."""
    return decode_as(data, codec_of(data))


def decode_utf8(data: bytes) -> Saved:
    """Read a file that only didp writes. A byte that is not UTF-8 is damage."""
    return decode_as(data, "utf_8")


def codec_of(data: bytes) -> Codec:
    """The codec that reads these bytes, and that writes them back as they are."""
    from charset_normalizer import from_bytes

    match = from_bytes(
        data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, **_FIRST_THAT_FITS
    ).best()
    if match is None:
        raise _not_text(data.decode(errors="replace"), "\ufffd")
    name = match.encoding
    if name in ("utf_16", "utf_32"):  # these would write in the machine's byte order
        name += "_le" if data.startswith(b"\xff") else "_be"
    return cast(Codec, name)


def decode_as(data: bytes, codec: Codec) -> Saved:
    """Decode strictly, and refuse what holds a NUL, as no text does."""
    try:
        raw = data.decode(codec)
    except UnicodeDecodeError as error:
        raise _not_text(data.decode(codec, errors="replace"), "\ufffd") from error
    if "\0" in raw:
        raise _not_text(raw, "\0")
    return Saved(raw, codec)


def refuse_conflict_markers(text: str) -> None:
    if marker := _CONFLICT.search(text):
        line = line_at(text, marker.start())
        raise FormatError("conflict", line, "git left a merge conflict here", "Keep one side.")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _not_text(text: str, bad_character: str) -> FormatError:
    line = line_at(text, text.find(bad_character))
    return FormatError("not_text", line, "the file is cut off or is not text", "Save it as UTF-8.")
