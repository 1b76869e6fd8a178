"""Write manifest.yml, which tells Copier where each file goes. Run it when files come or go."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_DESTINATIONS = {
    "skill/": ".claude/skills/",
    "scripts/didp/": ".didp/lib/didp/",
    "templates/": ".didp/templates/",
}


def destination(source: str) -> str:
    folder = next(folder for folder in _DESTINATIONS if source.startswith(folder))
    # A project's own compilers and linters must not take our templates for its source.
    inert = ".tpl" if folder == "templates/" and not source.endswith(".j2") else ""
    return _DESTINATIONS[folder] + source.removeprefix(folder) + inert


def sources() -> list[str]:
    listing = [
        "git",
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
        *_DESTINATIONS,
    ]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    return sorted({name for name in names.split("\0") if (ROOT / name).is_file()})


def manifest() -> str:
    rows = [f"- {{s: {source}, d: {destination(source)}}}\n" for source in sources()]
    return "".join(
        ["# Source and destination of each file. Written by scripts/manifest.py.\n", *rows]
    )


if __name__ == "__main__":
    (ROOT / "manifest.yml").write_text(manifest())
