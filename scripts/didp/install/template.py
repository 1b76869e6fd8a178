"""didp's Copier template: where it comes from, and Copier's two jobs on it."""

import json
import os
import shutil
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from importlib import metadata
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import unquote, urlparse

from didp.install.dependencies import provide_packages
from didp.system import posix
from didp.system.git import Git
from didp.system.problems import Problem, Refused, refusal
from didp.system.resources import HOME, PACKAGE

ANSWERS = ".copier-answers.didp.yml"
IN_A_WHEEL = "_template"
NAME_THE_SOURCE = "Name didp's git URL, a clone or a wheel after --from; see `didp update --help`."
_PARTS = ("copier.yml", "manifest.yml", "scaffold", "skill", "templates")


def is_template(folder: Path) -> bool:
    return all((folder / part).exists() for part in _PARTS)


def render_own(scratch: Path, *, games: bool) -> Path:
    """A bare install of the didp that is running, in a new folder under `scratch`."""
    if not is_template(HOME):
        message = "a project's launcher does not carry the template"
        raise refusal("no_template", message, "Use `copier copy`, or install the didp package.")
    return _render_parts(HOME, {"origin": _own_origin(), "games": games}, scratch)


def render_source(source: str, ref: str | None, scratch: Path, *, games: bool) -> Path:
    """The same from a git URL, a clone, a wheel, or the template in an installed package."""
    place = Path(source)
    if zipfile.is_zipfile(place):
        with zipfile.ZipFile(place) as wheel:
            wheel.extractall(unpacked := mkdtemp(dir=scratch))
        place = Path(unpacked, "didp", IN_A_WHEEL)
    if place.is_absolute() and not is_template(place) and place.suffix not in (".git", ".bundle"):
        raise refusal("no_template", f"didp's template is not at {source}", NAME_THE_SOURCE)
    if place.name == IN_A_WHEEL:
        return _render_parts(place, {"origin": {"_src_path": source}, "games": games}, scratch)
    # Copier would take the newest tag, and didp has none.
    return _copy(source, scratch, ref or "HEAD", {"games": games})


def merge(
    base: dict[str, bytes], mine: dict[str, bytes], new: dict[str, bytes], scratch: Path
) -> dict[str, bytes]:
    """Copier's three-way merge of these files, with markers where it fails.

    Copier wants a clean git repository, and writes as it goes. So it gets a scratch project that
    holds only these files, and the real one may be dirty, or have no git history at all.
    """
    template, project = Path(mkdtemp(dir=scratch)), Path(mkdtemp(dir=scratch))
    # Numbered, so that Copier gives no name a meaning, as it would `.gitignore`.
    names = {path: f"{number}.txt" for number, path in enumerate(mine)}
    with _copier("merge your edits"), _without_git_settings():
        from copier import run_update

        old = _commit(template, {names[path]: base.get(path, b"") for path in mine})
        _commit(template, {names[path]: new[path] for path in mine})
        answers = json.dumps({"_src_path": str(template), "_commit": old}).encode()
        _commit(project, {ANSWERS: answers, **{names[path]: mine[path] for path in mine}})
        run_update(
            project, answers_file=ANSWERS, vcs_ref="HEAD", defaults=True, overwrite=True, quiet=True
        )
    return {path: (project / name).read_bytes() for path, name in names.items()}


def _render_parts(home: Path, data: dict[str, object], scratch: Path) -> Path:
    """A wheel holds the helpers once, as the package, so the template is put together here."""
    template = Path(mkdtemp(dir=scratch))
    litter = shutil.ignore_patterns("node_modules", "__pycache__", IN_A_WHEEL)
    package = home.parent if home.name == IN_A_WHEEL else PACKAGE
    shutil.copytree(package, template / "scripts/didp", ignore=litter)
    for part in _PARTS:
        if (home / part).is_dir():
            shutil.copytree(home / part, template / part, ignore=litter)
        else:
            shutil.copy(home / part, template / part)
    posix.make_executable(template / "scaffold/.didp/didp")  # unzipping loses it
    return _copy(str(template), scratch, None, data)


def _copy(source: str, scratch: Path, ref: str | None, data: dict[str, object]) -> Path:
    rendered = Path(mkdtemp(dir=scratch))
    with _copier(f"read {source}", NAME_THE_SOURCE):
        from copier import run_copy

        run_copy(source, rendered, data, vcs_ref=ref, defaults=True, quiet=True)
    return rendered


@contextmanager
def _copier(job: str, fix: str = "Run `didp update` again once that is mended.") -> Iterator[None]:
    if not find_spec("copier"):
        pins = str(HOME / "copier.lock")
        sys.path.insert(1, provide_packages(str(HOME), f"copier-{posix.platform_tag()}", pins))
    from plumbum import local

    # Copier runs git through plumbum, which keeps a copy of the environment from its import.
    with local.env(**os.environ), warnings.catch_warnings(), redirect_stderr(StringIO()):
        warnings.simplefilter("ignore")
        try:
            yield
        except Exception as error:  # Copier lets git's, Jinja's and the system's errors through
            if not shutil.which("git"):
                message = f"Copier needs the git program to {job}; nothing was changed"
                fix = "Install git, then run `didp update`. The project needs no repository."
                raise refusal("missing_tool", message, fix) from error
            detail = "\n".join(str(error).strip().splitlines()[-8:])
            message = f"Copier could not {job}; nothing was changed"
            raise Refused(Problem("copier_failed", message, fix, detail=detail)) from error


@contextmanager
def _without_git_settings() -> Iterator[None]:
    """The user's hooks, signing, ignore rules and line ends have no say in scratch repositories."""
    from plumbum import local

    settings = {"core.excludesFile": os.devnull, "user.name": "didp", "user.email": "didp@invalid"}
    with local.env():
        for name in [name for name in local.env.getdict() if name.startswith("GIT_")]:
            del local.env[name]
        local.env.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        local.env["GIT_CONFIG_COUNT"] = str(len(settings))
        for number, (key, value) in enumerate(settings.items()):
            local.env[f"GIT_CONFIG_KEY_{number}"] = key
            local.env[f"GIT_CONFIG_VALUE_{number}"] = value
        yield


def _commit(folder: Path, files: dict[str, bytes]) -> str:
    from plumbum import local

    for name, data in files.items():
        (folder / name).write_bytes(data)
    for words in ("init -q", "add -A", "commit -q --allow-empty -m scratch", "rev-parse HEAD"):
        done = local["git"].with_cwd(folder)(*words.split())
    return str(done).strip()


def _own_origin() -> dict[str, str]:
    """Where this copy of didp came from, as Copier records it for a later update."""
    if (HOME / ".git").exists() and (commit := Git(HOME).head):
        return {"_src_path": str(HOME), "_commit": commit}
    with suppress(metadata.PackageNotFoundError, KeyError, ValueError):
        source = json.loads(metadata.distribution("didp").read_text("direct_url.json") or "")
        if "dir_info" in source and is_template(clone := Path(unquote(urlparse(source["url"])[2]))):
            return {"_src_path": str(clone)}
        return {"_src_path": f"git+{source['url']}", "_commit": source["vcs_info"]["commit_id"]}
    return {"_src_path": str(HOME)}
