"""Write manifest.yml, which tells Copier where each file goes. Run it when files come or go.

It is JSON, which Copier reads far faster. Earlier releases know the template by this file's name.
"""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_FOLDERS = ("skill/", "scripts/didp/", "templates/")
_GAME = (
    *("skill/design-game/", "scripts/didp/game/", "templates/pages/balance."),
    *(f"templates/{name}/" for name in ("game", "starter", "runner", "prover", "boardsmith")),
    *("templates/replayer/", "templates/host/", "scripts/didp/hosting/"),
)


def row(source: str) -> str:
    if source.startswith("skill/"):
        part, destination = "skill", source.replace("skill/", ".claude/skills/", 1)
    else:
        # A project's own compilers and linters must not take our templates for its source.
        is_inert = source.startswith("templates/") and not source.endswith(".j2")
        part, destination = "bundle", f"{source}.tpl" if is_inert else source
    is_game = source.startswith(_GAME)
    return json.dumps({"s": source, "d": destination, "part": part, "game": is_game})


def sources() -> list[str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *_FOLDERS]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return sorted({name for name in names.split("\0") if (ROOT / name).is_file()})


def manifest() -> str:
    return "[\n" + ",\n".join(map(row, sources())) + "\n]\n"


if __name__ == "__main__":
    (ROOT / "manifest.yml").write_text(manifest())
