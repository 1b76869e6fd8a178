"""Ids, names and digests."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable

Hashes = dict[str, str]  # path -> hash of its content
_SLUG_LENGTH = 24


def digest(value: object) -> str:
    """A short hash of any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def slug(goal: str) -> str:
    """A short name for a goal. Where it drops words, a hash keeps two goals apart."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", goal) if not unicodedata.combining(c))
    whole = "-".join(re.findall(r"[a-z0-9]+", bare.lower().replace("'", "")))
    short = whole
    if len(whole) > _SLUG_LENGTH:
        short = whole[: _SLUG_LENGTH + 1].rsplit("-", 1)[0][:_SLUG_LENGTH]
    if short and short == whole and not any(c.isalnum() and not c.isascii() for c in bare):
        return short
    return f"{short}-{digest(goal)[:6]}".lstrip("-")


def words(text: str) -> str:
    """A heading or a label without its case, punctuation, emphasis or emoji."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def suggestion(word: str, known: Iterable[str]) -> str:
    """The fix for a name that is not one of `known`."""
    from difflib import get_close_matches

    close = get_close_matches(word, names := list(known), n=1)
    return f"Write `{close[0]}`." if close else f"Use one of: {', '.join(names)}."
