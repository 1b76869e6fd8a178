"""Which spreadsheet a game's cards come from, and which of its files are written from that."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from didp.system.files import Files
from didp.system.problems import Refused, refusal
from didp.text.decoding import FormatError

LINK = ".didp/card-sheet.json"
ROWS = "src/rules/cards.json"
TYPES = "src/rules/cards.ts"
PICTURE_LIST = "src/ui/cardPictures.ts"
PICTURES = "src/ui/card-pictures/"
_FORMAT = 1


@dataclass(frozen=True)
class Link:
    path: str  # from the project's root if it lies inside
    tab: str | None = None
    encoding: str | None = None
    text_columns: list[str] = field(default_factory=list)

    def place(self, root: Path) -> Path:
        return Path.home() / self.path[2:] if self.path.startswith("~/") else root / self.path


def path_to_keep(root: Path, place: Path) -> str:
    """The link is committed, so it names the home folder as `~`."""
    for folder, prefix in ((root, ""), (Path.home(), "~/")):
        if place.is_relative_to(folder):
            return prefix + place.relative_to(folder).as_posix()
    return str(place)


def read_link(files: Files) -> Link | None:
    if not files.exists(LINK):
        return None
    with suppress(FormatError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return files.parsed(LINK, Link, _parse_link)
    message = f"{LINK}, which says where the card sheet is, is damaged or from a newer didp."
    raise refusal("link_damaged", message, "Link the sheet again with `didp cards FILE`.")


def _parse_link(text: str) -> Link:
    from pydantic import TypeAdapter

    stored = json.loads(text)
    if stored["format"] != _FORMAT:
        raise ValueError("another format")
    return TypeAdapter(Link).validate_python(stored)


def stage_link(files: Files, link: Link) -> None:
    stored = {"format": _FORMAT, **asdict(link)}
    files.write(LINK, json.dumps(stored, indent=1) + "\n")


def linked_sheet(files: Files) -> str | None:
    with suppress(Refused):
        link = read_link(files)
        return link.path if link else None
    return None


def is_from_sheet(path: str) -> bool:
    return path in (ROWS, TYPES, PICTURE_LIST) or path.startswith(PICTURES)
