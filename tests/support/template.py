"""The template, rendered by the real Copier once for each state of the checkout."""

import hashlib
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache"
BUNDLE = ".didp/lib/didp.bundle"


def source_files():
    """What a commit of the working tree would hold, apart from tests and docs."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    wanted = (name for name in names.split("\0") if not name.startswith(("tests/", "docs/")))
    return sorted({name for name in wanted if (ROOT / name).is_file()})


@cache
def _built():
    hasher = hashlib.sha256()
    for name in source_files():
        hasher.update(name.encode() + (ROOT / name).read_bytes())
    folder = CACHE / "template" / hasher.hexdigest()[:16]
    CACHE.mkdir(exist_ok=True)
    with FileLock(CACHE / "template.lock"):
        if not (folder / "done").exists():
            shutil.rmtree(folder.parent, ignore_errors=True)
            _commit_sources(folder / "source")
            copier_copy(folder / "source", folder / "rendered")
            (folder / "done").touch()
    return folder


def template_repository():
    """A git repository whose one commit is the working tree. Do not change it."""
    return _built() / "source"


def rendered_template():
    """A bare install. Copy it before you change it."""
    return _built() / "rendered"


def bundled(root):
    """The texts in a project's bundle, by path."""
    return dict(map(json.loads, (root / BUNDLE).read_bytes().splitlines()))


def replace_in_bundle(root, path, text):
    files = bundled(root) | {path: text}
    (root / BUNDLE).write_text("".join(json.dumps(row) + "\n" for row in files.items()))


def copier_copy(source, destination, *options):
    command = ["copier", "copy", "--quiet", *options, str(source), str(destination)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def _commit_sources(folder):
    for name in source_files():
        os.makedirs((folder / name).parent, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for arguments in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "Template"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)
