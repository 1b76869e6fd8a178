"""The version of the rules, as saves, reports and records name it."""

import hashlib
import re
from pathlib import Path

_NOT_RULES = re.compile(r"(^|/)\.|examples|\.test\.")


def rules_version(root: Path) -> str:
    """Work out the same as `rulesVersion` in the starter's vite.config.ts, which loads slowly."""
    folder, hasher = root / "src/rules", hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*")):
        if not _NOT_RULES.search(name) and (folder / name).is_file():
            text = (folder / name).read_bytes().decode(errors="replace").replace("\r\n", "\n")
            hasher.update((name + text).encode(errors="replace"))
    return hasher.hexdigest()[:12]
