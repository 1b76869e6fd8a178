"""`.didp/cache/`: local, git-ignored, and safe to lose at any moment."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from didp.text.plain import from_plain

T = TypeVar("T")


class Cache:
    def __init__(self, root: Path, *, trusted: bool = True) -> None:
        self.folder = root / ".didp/cache"
        self.trusted = trusted

    def load(self, name: str) -> dict[str, Any]:
        try:
            data = json.loads((self.folder / f"{name}.json").read_bytes()) if self.trusted else {}
        except (OSError, ValueError):
            return {}
        return data if isinstance(data, dict) else {}

    def store(self, name: str, data: dict[str, Any]) -> None:
        target = self.folder / f"{name}.json"
        partial = target.with_suffix(f".{os.getpid()}")
        # A read-only or full disk only costs speed.
        with suppress(OSError):
            target.parent.mkdir(parents=True, exist_ok=True)
            partial.write_text(json.dumps(data))
            os.replace(partial, target)
            return
        with suppress(OSError):
            partial.unlink()

    def parsed(self, slot: str, text: str, kind: type[T], parse: Callable[[], T]) -> T:
        """`parse()`, remembered by its text: importing the parsers costs more than all else."""
        name = f"parsed/{_hash(slot)}"
        key = _hash(_code_stamp() + text)
        if (known := self.load(name)).get("key") == key:
            return from_plain(kind, known["value"])
        value = parse()
        self.store(name, {"key": key, "value": asdict(cast(Any, value))})
        return value


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


@cache
def _code_stamp() -> str:
    """Changes when the parsers do, also between two commits of one version."""
    package = Path(__file__).parents[1]
    entries = (entry for part in ("engine/model", "text") for entry in os.scandir(package / part))
    return str(sum(entry.stat().st_mtime_ns for entry in entries if entry.name.endswith(".py")))
