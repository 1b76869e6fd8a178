"""A game's design, as PROJECT.md has it."""

import json
import re
from dataclasses import replace
from functools import lru_cache

from didp.engine.storage.project import Project, reading
from didp.game.design import Design
from didp.system.files import Files

DESIGN_PATH = "PROJECT.md"
# A line of BoardSmith's template that nobody has filled in.
_UNFILLED = re.compile(
    r"(.*: )?\[(.*from (interview|phase)|display name|one sentence|how some).*\]", re.I
)


def read_design(project: Project) -> Design | None:
    with reading(DESIGN_PATH):
        text = project.files.read(DESIGN_PATH)
        return None if text is None else _design(project, text)


@lru_cache(maxsize=1)  # a report asks once for each phase
def _design(project: Project, text: str) -> Design:
    def parse() -> Design:
        from didp.game.design_file import parse_design

        design = parse_design(text)
        said = {
            k: v
            for k, v in design.answers.items()
            if not all(map(_UNFILLED.fullmatch, v.splitlines()))
        }
        return replace(design, answers=said)

    return project.cache.parsed(DESIGN_PATH, text, Design, parse)


def design_text(project: Project) -> str:
    """The text to edit: a blank design if there is none. Refuses one that cannot be read."""
    from didp.game.design_file import BLANK_DESIGN

    read_design(project)
    return project.files.read(DESIGN_PATH) or BLANK_DESIGN


def game_name(project: Project) -> str:
    design = read_design(project)
    return design.answers.get("name", "") if design else ""


def name_the_screen(files: Files, name: str) -> None:
    try:
        about = json.loads(files.read_bytes("game.json") or b"null")
    except ValueError:
        return  # the type check reports a broken game.json
    if isinstance(about, dict) and "name" in about:
        files.write("game.json", json.dumps(about | {"name": name}, ensure_ascii=False) + "\n")
