"""The files that come with didp, wherever it runs from."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from didp.text.escaping import clip, markdown_code, markdown_text

if TYPE_CHECKING:
    from jinja2 import Environment

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the template inside the package. In a clone and in a project's `.didp/`,
# `templates/` stands two folders above it.
HOME = PACKAGE / "_template" if (PACKAGE / "_template").is_dir() else PACKAGE.parents[1]
TEMPLATES = HOME / "templates"
# Installed source templates get this ending, which hides them from the project's own tools.
INERT_SUFFIX = ".tpl"


def template_files(folder: str) -> dict[str, bytes]:
    """The files under `templates/<folder>`, by the relative paths that they are meant to have."""
    top = TEMPLATES / folder
    paths = (path.relative_to(top) for path in sorted(top.rglob("*")) if path.is_file())
    return {
        path.as_posix().removesuffix(INERT_SUFFIX): (top / path).read_bytes()
        for path in paths
        if "node_modules" not in path.parts
    }


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(text=markdown_text, code=markdown_code, clip=clip)
    return environment
