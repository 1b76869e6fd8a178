"""The text that a game's engine, shell, kit and set-up files began from.

It tells an edit from an older version, and is the base when the two are merged.
"""

import hashlib
import json
from contextlib import suppress

from didp import migrations
from didp.game.merging import same_text
from didp.system.files import Files
from didp.system.problems import Problem, Refused, warning
from didp.system.resources import template_files
from didp.text.decoding import FormatError

RECORD = ".didp/starter.jsonl"
LOCK = "package-lock.json"
KIT = "src/ui/kit/"
SAMPLE_GAME = ("src/rules/", "src/ui/")
_LANDMARKS = ("src/engine/game.ts", "src/shell/App.vue")


def is_groundwork(path: str) -> bool:
    """Of the starter's files, those that every game shares. The others become the game's own."""
    return path.startswith(KIT) or not path.startswith((*SAMPLE_GAME, "game.json"))


def groundwork() -> dict[str, bytes]:
    return {path: data for path, data in template_files("starter").items() if is_groundwork(path)}


def record_of(starter: dict[str, bytes]) -> bytes:
    """The lock file is long and is never merged, so its hash stands for it."""
    texts = {path: data.decode() for path, data in starter.items()}
    texts[LOCK] = hashlib.sha256(starter[LOCK]).hexdigest()
    return "".join(json.dumps(row) + "\n" for row in sorted(texts.items())).encode()


def began_from(files: Files) -> dict[str, bytes] | None:
    """None unless the folder holds a game that was made from the starter."""
    if not any(map(files.exists, _LANDMARKS)) or files.exists("boardsmith.json"):
        return None
    with suppress(ValueError, TypeError, AttributeError):
        if recorded := _texts_in(files.read_bytes(RECORD) or b""):
            return recorded
    if not files.exists(RECORD) and not all(map(files.exists, _LANDMARKS)):
        return None
    return _texts_in(migrations.starter_record_of_0_1())


def is_outdated(files: Files) -> bool:
    if (base := began_from(files)) is None:
        return False
    new = groundwork()
    changed = (path for path, text in _texts_in(record_of(new)).items() if base.get(path) != text)
    return any(not same_text(files.read_bytes(path), new[path]) for path in changed)


def outdated_warnings(files: Files) -> list[Problem]:
    message = "There are newer screens and a newer engine for this game."
    fix = "Run `didp update-game`. The game's rules and its own table stay as they are."
    with suppress(Refused, FormatError):  # a file that cannot be read must not stop the work
        if is_outdated(files):
            return [warning("game_outdated", message, fix)]
    return []


def _texts_in(record: bytes) -> dict[str, bytes]:
    return {path: text.encode() for path, text in map(json.loads, record.splitlines())}
