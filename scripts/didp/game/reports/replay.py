"""Play a report's moves again on the present rules."""

import hashlib
import json
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from didp.game.reports.file import Report
from didp.game.runtimes import runtime_for
from didp.game.runtimes.node import find_node, run_node
from didp.game.runtimes.runtime import reply_of
from didp.system.problems import refusal
from didp.text.escaping import clip
from didp.text.naming import words

_SECONDS = 100
_NOT_RULES = re.compile(r"(^|/)\.|examples|\.test\.")
_BY_HAND = "put the player's words on the list with `didp note fix -`."


@dataclass(frozen=True)
class Step:
    number: int
    turn: int
    player: str
    action: str
    label: str
    log: list[str]


def replay(root: Path, report: Report, *, anyway: bool) -> list[Step]:
    """`anyway` lets a file of another name or version through, if all its moves are allowed."""
    if not anyway and words(report.game) != words(name := _name_on_screen(root)):
        message = f'That file is from "{clip(report.game, 80)}", and this is "{clip(name, 80)}".'
        raise refusal("other_game", message, "If the game has been renamed, add `--anyway`.")
    if not anyway and report.rules_version != _rules_version(root):
        message = "That file is from another version of the rules, so it may play differently now."
        fix = f"Add `--anyway` to try its moves on the present rules, or {_BY_HAND}"
        raise refusal("other_version", message, fix)
    played = _play(root, report)
    if played["stopped"] is not None:
        number, cause = len(played["steps"]) + 1, clip(played["stopped"], 160).rstrip(".")
        message = f"Move {number} of that file cannot be made in this game: {cause}."
        raise refusal("report_unfit", message, f"Instead, {_BY_HAND}")

    names = {str(number): clip(seat.name, 40) for number, seat in enumerate(report.seats)}

    def named(text: str) -> str:
        return clip(re.sub(r"\{player (\d+)\}", lambda who: names.get(who[1], "?"), text), 400)

    steps = []
    for number, (move, step) in enumerate(zip(report.moves, played["steps"], strict=True), 1):
        # For a move that says nothing, the engine logs only who made it.
        log = [
            named(line) for line in step["log"] if line != f"{{player {move.player}}}: {move.name}"
        ]
        steps.append(
            Step(number, step["turn"], names[move.player], move.name, named(step["label"]), log)
        )
    return steps


def _rules_version(root: Path) -> str:
    """The same as `rulesVersion` in the starter's vite.config.ts, which is slow to load."""
    folder, hasher = root / "src/rules", hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*")):
        if not _NOT_RULES.search(name) and (folder / name).is_file():
            text = (folder / name).read_bytes().decode(errors="replace").replace("\r\n", "\n")
            hasher.update((name + text).encode(errors="replace"))
    return hasher.hexdigest()[:12]


def _name_on_screen(root: Path) -> str:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads((root / "game.json").read_bytes())["name"])
    return root.name


def _play(root: Path, report: Report) -> dict[str, Any]:
    runtime = runtime_for(root)
    if not (root / "src/engine/match.ts").is_file():
        message = "Only a game that was made from didp's starter can replay such a file."
        raise refusal("not_for_engine", message, f"Instead, {_BY_HAND}")
    node = find_node()
    runtime.require(runtime.package, "tsx")
    with tempfile.TemporaryDirectory() as folder:
        position = Path(folder, "position.json")
        position.write_text(json.dumps(report.position()))
        line = [node, "--import", "tsx", str(runtime.unpack("replayer") / "main.ts"), str(position)]
        return reply_of(run_node(line, root, _SECONDS))
