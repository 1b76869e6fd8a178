"""`init`: what `copier copy` does, from the template inside this package."""

import json
import shutil
import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from didp.core.problems import Refused, located, refusal
from didp.system.git import Git
from didp.system.resources import HOME, PACKAGE

ANSWERS = ".copier-answers.didp.yml"
USERS_OWN = ("iteration_state.yaml", ".didp/config.yaml")
_TEMPLATE_PARTS = ("copier.yml", "manifest.yml", "scaffold", "skill", "templates")


def install(target: Path) -> list[str]:
    """Install into `target`, and return the paths written. A conflict stops it before any is."""
    with tempfile.TemporaryDirectory() as scratch:
        rendered = render_template(Path(scratch))
        paths = sorted(
            p.relative_to(rendered).as_posix() for p in rendered.rglob("*") if p.is_file()
        )
        if conflicts := [path for path in paths if _conflicts(rendered, target, path)]:
            fix = "Rename it, or run `didp update` if didp is installed here. Nothing was written."
            cause = "something else is there already"
            raise Refused(*(located("file_conflict", path, None, cause, fix) for path in conflicts))
        new = [path for path in paths if not (target / path).exists()]
        for path in new:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(rendered / path, target / path)
    return new


def render_template(scratch: Path) -> Path:
    """A bare install, made by Copier in a folder under `scratch`."""
    if not (HOME / "copier.yml").is_file():
        message = "a project's launcher does not carry the template"
        raise refusal("no_template", message, "Use `copier copy`, or install the didp package.")
    from copier import run_copy

    # A wheel holds the helpers once, as the package, so the template is put together here.
    template, litter = scratch / "template", shutil.ignore_patterns("node_modules", "__pycache__")
    shutil.copytree(PACKAGE, template / "scripts/didp", ignore=shutil.ignore_patterns("_template"))
    for part in _TEMPLATE_PARTS:
        if (HOME / part).is_dir():
            shutil.copytree(HOME / part, template / part, ignore=litter)
        else:
            shutil.copy(HOME / part, template / part)
    rendered = scratch / "rendered"
    run_copy(str(template), rendered, data={"origin": _origin()}, defaults=True, quiet=True)
    return rendered


def _conflicts(rendered: Path, target: Path, path: str) -> bool:
    place = target / path
    if place.is_file():
        ours_to_keep = path in (*USERS_OWN, ANSWERS)
        return not ours_to_keep and place.read_bytes() != (rendered / path).read_bytes()
    in_the_way = any(folder.exists() and not folder.is_dir() for folder in place.parents)
    return in_the_way or place.exists() or place.is_symlink()


def _origin() -> dict[str, str]:
    """Where this copy of didp came from, as Copier records it for a later update."""
    if (HOME / ".git").exists() and (commit := Git(HOME).head):
        return {"_src_path": str(HOME), "_commit": commit}
    with suppress(metadata.PackageNotFoundError, KeyError, ValueError):
        source = json.loads(metadata.distribution("didp").read_text("direct_url.json") or "")
        return {"_src_path": f"git+{source['url']}", "_commit": source["vcs_info"]["commit_id"]}
    return {"_src_path": str(HOME)}
