"""Debian's libraries for Go and Rust, which ship their source and tests. Two suites, two releases.

apt keeps these suites' lists in the benchmark's cache, so nothing on the system changes.
"""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from tools import HOME, call

OLD_SUITE, NEW_SUITE = "bookworm", "trixie"
LARGEST_KB = 300


def libraries(prefix: str) -> list[tuple[str, str, str]]:
    """The name and the two releases of each small library that depends on nothing.

    Those that the most packages of the new suite depend on come first.
    """
    old, new = _packages(OLD_SUITE), _packages(NEW_SUITE)
    users = Counter(name for package in new.values() for name in _names(package, "Depends"))
    found = []
    for name in old.keys() & new.keys():
        if not re.fullmatch(rf"{prefix}[^+]*-dev", name):  # a plus marks a crate's feature
            continue
        releases = _release(old[name]), _release(new[name])
        stands_alone = "Depends" not in old[name] and "Depends" not in new[name]
        is_small = int(new[name]["Installed-Size"]) <= LARGEST_KB
        if stands_alone and is_small and releases[0] != releases[1]:
            used_by = sum(users[each] for each in {name, *_names(new[name], "Provides")})
            found.append((-used_by, name, *releases))
    return [row[1:] for row in sorted(found)]


def download(name: str, release: str, folder: Path) -> Path:
    """Unpack the package in `folder`, and return the root of its source."""
    for suite in (OLD_SUITE, NEW_SUITE):
        if _release(_packages(suite)[name]) == release:
            call("apt-get", *_options(suite), "download", name, folder=folder)
            call("dpkg-deb", "--extract", next(folder.glob("*.deb")), folder)
            roots = [*folder.glob("usr/share/cargo/registry/*/Cargo.toml")]
            roots += folder.glob("usr/share/gocode/src/**/*.go")
            roots += folder.glob("usr/share/gocode/src/**/go.mod")
            return min(roots, key=lambda path: len(path.parts)).parent
    raise LookupError(f"Neither {OLD_SUITE} nor {NEW_SUITE} has {name} {release} any more.")


def _release(package):
    """The authors' version, without Debian's epoch and revision."""
    return re.sub(r"^\d+:|-[^-]*$", "", package["Version"])


def _names(package, field):
    return set(re.findall(r"(?:^|, |\| )([^ ,]+)", package.get(field, "")))


@cache
def _packages(suite):
    paragraphs = call("apt-cache", *_options(suite), "dumpavail").strip().split("\n\n")
    packages = (dict(re.findall(r"(?m)^([\w-]+): (.*)", text)) for text in paragraphs)
    return {package["Package"]: package for package in packages}


@cache
def _options(suite):
    """apt's options for one suite of the mirror that this system uses."""
    folder = HOME / "apt" / suite
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": folder / "none",
        "Dir::State::Lists": folder / "lists",
        "Dir::State::Status": "/dev/null",
        "Dir::Cache": folder / "cache",
    }
    options = [f"--option={name}={value}" for name, value in settings.items()]
    if not (folder / "updated").exists():
        mirrors = call(
            "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"
        ).split()
        if not mirrors:
            raise LookupError("apt knows no Debian mirror. On Debian, run `apt-get update` first.")
        for name in ("none", "lists/partial", "cache"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / "sources.list").write_text(f"deb {mirrors[0]} {suite} main\n")
        call("apt-get", *options, "update", "--error-on=any")
        (folder / "updated").touch()
    return options
