"""Download a release, and write its files into a folder."""

import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import debian
from catalog import Files, Project
from tools import HOME, PYTHON, cache_path, call

# Packing adds these, and the benchmark has its own list of what git ignores.
_LEFT_OUT = ("PKG-INFO", ".egg-info", ".gitignore")


def release(project: Project, version: str) -> Files:
    archive = cache_path(f"{project.name} {version}.tgz")
    if not archive.exists():
        with TemporaryDirectory(dir=HOME) as folder:
            _download(project, version, Path(folder)).replace(archive)
    files = {}
    with tarfile.open(archive) as packed:
        for member in packed:
            path = member.name.partition("/")[2]
            is_left_out = project.is_built(path) or any(name in path for name in _LEFT_OUT)
            if member.isfile() and not is_left_out:
                files[path] = packed.extractfile(member).read()
    return files | project.settings


def _download(project, version, folder):
    """An archive with one folder at its top."""
    if project.registry == "Debian":
        source = debian.download(project.name, version, folder)
        return Path(shutil.make_archive(folder / "source", "gztar", source.parent, source.name))
    if project.registry == "npm":
        call("npm", "pack", f"{project.name}@{version}", folder=folder)
    else:
        options = ("--no-deps", "--no-build-isolation", "--no-binary", project.name)
        call(PYTHON, "-m", "pip", "download", *options, f"{project.name}=={version}", folder=folder)
    return next(folder.iterdir())


def write(root: Path, files: Files, before: Files):
    """Turn the files `before` into `files`."""
    for path in before.keys() - files.keys():
        (root / path).unlink()
    for path, data in files.items():
        if before.get(path) != data:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
