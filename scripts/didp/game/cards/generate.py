"""Write a sheet's cards into the game: the rows, their types, and copies of the pictures."""

import hashlib
import json
import re

from didp.game.cards.link import PICTURE_LIST, PICTURES, ROWS, TYPES
from didp.game.cards.sheet import Column, Sheet
from didp.system.files import Files
from didp.system.problems import refusal
from didp.system.resources import render

_MARK = b"// didp writes this file from the card sheet"
_COPY_NAME = re.compile(r"[0-9a-f]{16}\.\w+")
_TYPESCRIPT = {"text": "string", "number": "number", "yes or no": "boolean"}


def require_room(files: Files) -> None:
    """A game may have files of these names from before it had a sheet."""
    for path, marked in ((TYPES, TYPES), (ROWS, TYPES), (PICTURE_LIST, PICTURE_LIST)):
        if files.exists(path) and _MARK not in (files.read_bytes(marked) or b""):
            message = f"The sheet's cards would replace {path}, which didp did not write."
            fix = "Rename that file and mend what imports it. Then run `didp cards FILE` again."
            raise refusal("cards_in_the_way", message, fix)


def stage_cards(files: Files, sheet: Sheet) -> list[str]:
    """Stages only what differs. Returns the paths of all the files."""
    names, copies = {}, {}
    for picture in sheet.pictures:
        data = picture.place.read_bytes()
        # Named by content, so that no text of the sheet becomes a path.
        names[picture] = f"{hashlib.sha256(data).hexdigest()[:16]}.{picture.format}"
        copies[names[picture]] = data
    for name, data in copies.items():
        if files.read_bytes(PICTURES + name, 1 << 30) != data:
            files.write_bytes(PICTURES + name, data)

    shown = [
        (json.dumps(card.values["image"]), list(copies).index(names[card.picture]))
        for card in sheet.cards
        if card.picture
    ]
    fields = [(json.dumps(column.key), _type_of(column, sheet)) for column in sheet.columns]
    has_count = any(column.key == "count" for column in sheet.columns)
    rows = ",\n".join(f"  {json.dumps(card.values, ensure_ascii=False)}" for card in sheet.cards)
    texts = {
        PICTURE_LIST: render("game/card_pictures.ts", files=list(copies), shown=dict(shown)),
        TYPES: render("game/cards.ts", fields=fields, has_count=has_count),
        ROWS: f"[\n{rows}\n]\n",
    }
    for path, text in texts.items():
        if (files.read_bytes(path, 1 << 30) or b"").replace(b"\r\n", b"\n") != text.encode():
            files.write_bytes(path, text.encode())

    for old in sorted((files.root / PICTURES).glob("*")):
        if _COPY_NAME.fullmatch(old.name) and old.name not in copies:
            files.write_bytes(PICTURES + old.name, None)
    return [*texts, *(PICTURES + name for name in copies)]


def _type_of(column: Column, sheet: Sheet) -> str:
    has_gaps = any(card.values[column.key] is None for card in sheet.cards)
    return "number | null" if has_gaps else _TYPESCRIPT[column.kind]
