"""Users' text stays text, in Markdown and on a terminal."""

import re

_MARKUP = re.compile(r"[\\`*\[\]<>&#|~]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+=])")
# An arrow would start a note in a state file, and a dot a list.
_ENTITIES = str.maketrans({"\n": "<br>", **{c: f"&#{ord(c)};" for c in "\r←•◦▪"}})
# An entity means nothing inside code, so a span that would need one stays text.
_CODE = r"(?P<code>(?<!`)(`+)(?!`)[^\n\r←•◦▪]+?(?<!`)\2(?!`))"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def markdown_text(text: str) -> str:
    """One line of Markdown that reads as exactly `text`."""
    return _as_one_line(_MARKUP.sub(r"\\\g<0>", text))


def markdown_prose(text: str) -> str:
    """The same, but what stands in backticks shows as code. For text that didp never reads back."""
    escaped = re.sub(f"{_CODE}|{_MARKUP.pattern}", lambda it: it["code"] or f"\\{it[0]}", text)
    return _as_one_line(escaped)


def _as_one_line(escaped: str) -> str:
    return _BLOCK_START.sub(r"\1\\\2", escaped).translate(_ENTITIES)


def fence_for(text: str, shortest: int = 3) -> str:
    """Backticks that nothing in `text` can close."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_code(text: str) -> str:
    fence, padding = fence_for(text, 1), " " if "`" in text else ""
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


def listed(names: list[str], most: int = 8) -> str:
    """The first names, and how many more there are."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return clip(", ".join(names[:most]), 500) + more
