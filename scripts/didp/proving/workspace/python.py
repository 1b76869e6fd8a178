"""Thin Python environments, which import the real packages and install into the workspace.

An environment can be gigabytes, so only what names the project or an installer changes is copied:
scripts, path files, single modules and the records of what is installed.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from didp.proving.workspace.contents import Contents, Copied, Link, Written
from didp.system import processes, temporary

_RECORDS = (".dist-info", ".egg-info")
_PATH_FILES = (".pth", ".egg-link", ".py")
_FIRST_PATH_FILE = "!didp.pth"  # the others may import packages
_ASK_MANAGERS = {"poetry.lock": "poetry env info --path", "Pipfile": "pipenv --venv"}
_ASK_PYTHON = """
import os, site, sys, sysconfig
packages = [p for p in sys.path if p in (*site.getsitepackages(), site.USER_SITE)]
scripts = [os.path.join(site.getuserbase(), "bin"), sysconfig.get_path("scripts")]
print(sys.executable, "%d.%d" % sys.version_info[:2], sep="\\n")
print(os.pathsep.join(packages), os.pathsep.join(scripts), sep="\\n")
"""
_SECONDS = 30


class Interpreter(NamedTuple):
    executable: str
    version: str
    package_folders: list[str]
    script_folders: list[str]


def is_environment(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "pyvenv.cfg"))


def environment_around(path: str) -> str | None:
    """The environment that is `path`, or has it as its `bin` or as a program there."""
    for _ in range(3):
        if is_environment(path):
            return os.path.realpath(path)
        path = os.path.dirname(path)
    return None


def is_copied_from_packages(name: str) -> bool:
    return name.endswith(_RECORDS + _PATH_FILES)


def lead_to_packages(contents: Contents, thin: str, real: list[str]) -> None:
    """Let the `site-packages` at `thin` import from the real ones, and write no bytecode there."""
    lines = ["import sys; sys.dont_write_bytecode = not sys.pycache_prefix", *real, ""]
    contents.add(os.path.join(thin, _FIRST_PATH_FILE), Written(os.fsencode("\n".join(lines))))


def keep_bytecode_apart(shared: str, workspace: str, own: str) -> None:
    """Have the bytecode of the workspace's files go to `own`, and only that of packages stay.

    Python trusts bytecode by its source's size and second, which two versions can share.
    Call this before each run, since `shared` is a cache that anybody may empty.
    """
    link = Path(shared + workspace)
    link.parent.mkdir(parents=True, exist_ok=True)
    for earlier in link.parent.glob(f"{temporary.PREFIX}*"):
        if earlier == link or not os.path.isdir(str(earlier).removeprefix(shared)):
            with suppress(OSError):  # another command is clearing it too
                temporary.remove(str(earlier))
    link.symlink_to(own)


def managed_environment(root: str) -> str | None:
    """The one that Poetry or Pipenv keeps for this folder, and would not find for a copy."""
    for sign, question in _ASK_MANAGERS.items():
        if os.path.exists(os.path.join(root, sign)):
            answer = processes.run(question.split(), root, _SECONDS).out.strip()
            if answer and is_environment(answer):
                return os.path.realpath(answer)
    return None


def bare_interpreter(root: str) -> Interpreter | None:
    """The Python on PATH, unless it plainly is that of a virtual environment."""
    program = shutil.which("python3")
    if program is None or environment_around(program):
        return None
    lines = processes.run([program, "-B", "-c", _ASK_PYTHON], root, _SECONDS).out.splitlines()
    if len(lines) != len(Interpreter._fields):
        return None
    executable, version, packages, scripts = lines
    return Interpreter(executable, version, packages.split(os.pathsep), scripts.split(os.pathsep))


def stand_in_for(python: Interpreter, contents: Contents, folder: str) -> None:
    """Put an environment at `folder`, so that `pip install` cannot change the real Python."""
    home = os.path.dirname(os.path.realpath(python.executable))
    settings = f"home = {home}\ninclude-system-site-packages = false\n"
    contents.add(f"{folder}/pyvenv.cfg", Written(os.fsencode(settings)))
    for name in ("python", "python3", f"python{python.version}"):
        contents.add(f"{folder}/bin/{name}", Link(python.executable))
    for name, body in _scripts_of(python):
        first_line = os.fsencode(f"#!{folder}/bin/python\n")
        contents.add(f"{folder}/bin/{name}", Written(first_line + body, 0o755))
    thin = f"{folder}/lib/python{python.version}/site-packages"
    lead_to_packages(contents, thin, python.package_folders)
    for entry in _files_in(reversed(python.package_folders)):
        if entry.name.endswith(_PATH_FILES):
            contents.add(f"{thin}/{entry.name}", Copied(entry.path, entry.stat()))


def _scripts_of(python: Interpreter) -> Iterator[tuple[str, bytes]]:
    """Those that PATH leads to, directly or through a version manager, without their first line."""
    start = os.fsencode(f"#!{os.path.dirname(python.executable)}/python")
    shims = os.path.dirname(shutil.which("python3") or "")
    for entry in _files_in([*python.script_folders, os.path.dirname(python.executable)]):
        with suppress(OSError), open(entry.path, "rb") as script:
            if script.read(len(start)) != start:
                continue
            if shutil.which(entry.name) in (entry.path, os.path.join(shims, entry.name)):
                yield entry.name, script.read().partition(b"\n")[2]


def _files_in(folders: Iterable[str]) -> Iterator["os.DirEntry[str]"]:
    for folder in filter(os.path.isdir, dict.fromkeys(folders)):
        yield from (entry for entry in os.scandir(folder) if entry.is_file())
