"""`.didp/cache/`: local, git-ignored, and safe to lose at any moment."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar, cast

from didp.system.atomic import write_atomically
from didp.system.resources import code_stamp
from didp.text.plain import WrongShape, from_plain

T = TypeVar("T")


class Cache:
    def __init__(self, root: Path, *, trusted: bool = True) -> None:
        self.folder = root / ".didp/cache"
        self.trusted = trusted

    def load(self, name: str) -> dict[str, Any]:
        try:
            data = json.loads((self.folder / f"{name}.json").read_bytes()) if self.trusted else {}
        except (OSError, ValueError, RecursionError):
            return {}
        return data if isinstance(data, dict) else {}

    def load_as(self, name: str, kind: type[T]) -> T | None:
        """None if the entry has another shape, as one from another version of didp may."""
        try:
            return from_plain(kind, self.load(name))
        except WrongShape:
            return None

    def store(self, name: str, data: dict[str, Any]) -> None:
        with suppress(OSError):  # a read-only or full disk only costs speed
            write_atomically(self.folder / f"{name}.json", json.dumps(data).encode())

    def parsed(self, slot: str, source: str | bytes, kind: type[T], parse: Callable[[], T]) -> T:
        """`parse()`, remembered while `source` stays the same: the parsers are slow to import."""
        name, key = f"parsed/{_hash(slot)}", code_stamp() + _hash(source)
        if (known := self.load(name)).get("key") == key:
            with suppress(WrongShape):
                return from_plain(kind, known.get("value"))
        value = parse()
        self.store(name, {"key": key, "value": asdict(cast(Any, value))})
        return value


def _hash(source: str | bytes) -> str:
    data = source.encode(errors="surrogatepass") if isinstance(source, str) else source
    return hashlib.sha256(data).hexdigest()[:32]
