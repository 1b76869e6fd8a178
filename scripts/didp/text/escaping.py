"""Users' text stays text, in Markdown and on a terminal."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>&#|~]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+=])")
# An arrow would start a note in a state file, and a dot a list.
_ENTITIES = str.maketrans({"\n": "<br>", **{c: f"&#{ord(c)};" for c in "\r←•◦▪"}})
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def markdown_text(text: str) -> str:
    """One line of Markdown that reads as exactly `text`."""
    escaped = _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    return escaped.translate(_ENTITIES)


def markdown_code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.splitlines())}{padding}{fence}"


def terminal_text(text: str) -> str:
    """Show control characters instead of obeying them."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def clip(text: str, most_bytes: int) -> str:
    """One line of at most `most_bytes` in UTF-8."""
    data = terminal_text(" ".join(text.split())).encode(errors="replace")
    if len(data) <= most_bytes:
        return data.decode()
    return data[: most_bytes - 3].decode(errors="ignore") + "..."
