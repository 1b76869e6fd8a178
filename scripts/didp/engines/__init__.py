"""All that didp knows about Node.js and the game engines. Each engine has one adapter."""

from pathlib import Path

from didp.engines.boardgameio import BoardgameIo
from didp.engines.boardsmith import BoardSmith
from didp.engines.engine import Engine


def engine_for(root: Path) -> Engine:
    return BoardSmith(root) if (root / "boardsmith.json").is_file() else BoardgameIo(root)
