"""Find the data outside a project that its settings and commands name."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from didp.system import posix

LARGEST_BYTES = 64 * 1024
_SETTINGS = re.compile(
    r"""(?x) ^\.env | \.(env|ini|toml|cfg|conf|ya?ml|json|properties)$ | ^go\.(mod|work)$
    | (^|[._-])(settings|config)\.\w+$"""
)
# These describe other machines, or where a template came from.
_ELSEWHERE = re.compile(
    r"/\.(github|gitlab|circleci|devcontainer|travis|copier-answers)|compose[\w.-]*\.ya?ml$"
)
_START = r"(?:~|\$HOME|\$\{HOME\}|\.\.)?/"
_PATH = re.compile(rf"(?<![\w.~}}-]){_START}[\w.@+-][\w.@+/-]*")
_PATH_WITH_SPACES = re.compile(rf"""(?m)(?:["']|[=:] *)(?:\w+:/+?)?({_START}\w[^"'\r\n]*)""")
_SYSTEM = re.compile(
    r"""(?x) ((/usr)?(/local)? /(s?bin|lib(32|64|exec)?|share|include|etc) | /dev(?!/shm/)
    | /run(?!/media/) | /(boot|nix|proc|snap|sys|Applications|Library|System)) (/|$)
    | /(usr(/local)? | var(/(cache|lib|log|tmp))? | home | Users | opt | tmp) $"""
)
_STARTS_OF_PROGRAMS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"#!")


class Named(NamedTuple):
    real: str
    spelling: str | None  # None if it is relative, and so needs no translation


def is_settings(path: str) -> bool:
    return bool(_SETTINGS.search(os.path.basename(path))) and not _ELSEWHERE.search(path)


def is_system(real: str) -> bool:
    return bool(_SYSTEM.match(real))


def is_program(real: str) -> bool:
    """Its mode is not enough: some file systems call every file executable."""
    if not posix.is_executable(real) or not os.access(real, os.R_OK):
        return False
    with open(real, "rb") as file:
        return file.read(4).startswith(_STARTS_OF_PROGRAMS)


def paths_named_in(text: str, folder: str) -> Iterator[Named]:
    """The files and folders that exist and are not the system's. `folder` is where `..` begins."""
    for spelling in {*_PATH.findall(text), *_PATH_WITH_SPACES.findall(text)}:
        spelling = spelling.rstrip("/ ")
        path = os.path.expanduser(re.sub(r"^\$\{?HOME\}?", "~", spelling))
        path = os.path.join(folder, path)
        if not spelling or "\0" in path or not (os.path.isfile(path) or os.path.isdir(path)):
            continue
        if not is_system(os.path.normpath(path)) and not is_system(real := os.path.realpath(path)):
            yield Named(real, None if spelling.startswith("..") else spelling)
