"""A report's remark becomes a fix, and its position the start of that fix's example."""

import json
from contextlib import suppress
from typing import Any

from didp.engine.session import Session
from didp.engine.storage.loaded_round import LoadedRound
from didp.game.options import same_work
from didp.game.runtimes.prover import EXAMPLES
from didp.system.problems import Problem, warning
from didp.text.decoding import FormatError
from didp.text.naming import digest


def add_fix(session: Session, text: str, position: dict[str, Any]) -> str:
    """Returns the position's path. The same report twice is one fix."""
    # Every `status` imports this module, and needs neither.
    from didp.engine.answer import note
    from didp.game.next_features import listed_options

    work = session.work
    saved = {"fix": text, **position}
    path = f"{EXAMPLES}reported-{digest(saved)[:8]}.json"
    work.files.write(path, json.dumps(saved) + "\n")
    if not any(option.text == text for option in listed_options(work)):
        note(session, "fix", text)
    return path


def unused_positions(work: LoadedRound) -> list[Problem]:
    """While a reported fix is under way, until an example begins at its position."""
    if work.round.complete:
        return []
    folder = work.files.root / EXAMPLES
    names = [p.name for p in sorted(folder.glob("reported-*.json")) if _is_for(work, p.name)]
    tests = [test.read_bytes() for test in folder.glob("*.ts")] if names else []
    fix = (
        "Agree what should have happened there, and begin that example's test from the file: "
        "see .claude/skills/design-game/reference/cards.md."
    )
    return [
        warning("position_unused", f"A player's game shows this fault: {EXAMPLES}{name}", fix)
        for name in names
        if not any(name.encode() in test for test in tests)
    ]


def _is_for(work: LoadedRound, name: str) -> bool:
    with suppress(FormatError, ValueError, KeyError, TypeError):
        return same_work(
            json.loads(work.files.read(EXAMPLES + name) or "")["fix"], work.round.title
        )
    return False
