"""Where a game keeps its rules."""

import json
from contextlib import suppress
from pathlib import Path

USUAL_RULES = "src/rules"


def rules_folder(root: Path) -> str:
    """A BoardSmith game can name another folder of the project, with `paths.rules`."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if named := json.loads((root / "boardsmith.json").read_bytes())["paths"]["rules"]:
            return Path(root, named).resolve().relative_to(root.resolve()).as_posix()
    return USUAL_RULES
