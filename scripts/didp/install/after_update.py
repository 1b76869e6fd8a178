"""The commands that follow an update, such as the one for a game's copy of the starter."""

import json
from pathlib import Path
from typing import Any

from didp.engine.registry import load, registry
from didp.system import processes
from didp.views.formatter import LAUNCHER


def commands_due(root: Path) -> list[str]:
    return [name for name, is_due in registry().after_update.items() if load(is_due)(root)]


def run_updated(root: Path, name: str) -> dict[str, Any]:
    """Its JSON. It goes through the launcher, since this process still has the old code."""
    done = processes.run([str(root / LAUNCHER), name, "--json"], root, label=name)
    try:
        reply: dict[str, Any] = json.loads(done.out)
    except ValueError:
        message, fix = f"{name} did not finish", f"Run `{LAUNCHER} {name}`."
        return {"problems": [{"code": "crashed", "message": message, "fix": fix}]}
    return reply
