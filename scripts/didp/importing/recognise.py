"""Which blocks are acceptance items or tasks, and where the rest belongs.

Teams translate and rename their headings, so ids and boxes count before names do.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from didp.importing.blocks import Block
from didp.importing.source import FileRole
from didp.text.markdown import plain

ListName = Literal["Acceptance", "Tasks"]
_AFTER_ID = r"(?:[*_`\]]+[:.]?|[:.)]|(?=\s|$))[*_]*\s*(?:[-–—:：|]\s+)?"
_REQUIREMENT_ID = re.compile(
    rf"[*_`\[]*((?:[A-Z]{{1,3}}R|SC|AC|REQ|RF|RNF)-?\d+(?:\.\d+)*[A-Za-z]?){_AFTER_ID}"
)
_ANY_ID = re.compile(rf"[*_`\[]*([A-Z]{{1,4}}-?\d+(?:\.\d+)*[A-Za-z]?){_AFTER_ID}")
_TASK_ID = re.compile(rf"[*_`\[]*(T-?\d+(?:\.\d+)*[A-Za-z]?){_AFTER_ID}")
_TASK_NUMBER = re.compile(rf"[*_]*(\d+(?:\.\d+)+[a-z]?|\d+(?=[.)]\s)){_AFTER_ID}")
_NAMED_REQUIREMENT = re.compile(r"`?(?:#+ )?Requirement:\s*(.*?)`?", re.IGNORECASE)
_STORY = re.compile(r"user story (\d+)|^\D*(\d+)\b.*\bP\d\s*[)）]", re.IGNORECASE)
_SCENARIO = re.compile(r"given\b.*\bthen\b", re.IGNORECASE)
_LISTS: dict[ListName, re.Pattern[str]] = {
    "Acceptance": re.compile(
        r"acceptance(?: criteria| scenarios| tests)?|acs?|(?:non )?(?:functional )?requirements"
        r"|success criteria|definition of done|done when|expected (?:behaviou?r|results?)"
    ),
    "Tasks": re.compile(
        r"(?:sub ?|implementation )?tasks?(?: list)?|to ?dos?|implementation steps"
    ),
}
_SECTIONS = {
    "Goal": re.compile(r"goals?|why|what changes|overview|summary|purpose|description|problem"),
    "Assumptions": re.compile(r"assumptions?\b.*"),
    "Out of scope": re.compile(r"out of scope|not in scope|non goals?"),
    "Decisions": re.compile(r"clarifications|decisions"),
    "Notes": re.compile(r"key entities|edge cases"),
}


@dataclass
class Found:
    """An acceptance item or a task, as the source has it."""

    section: ListName
    block: Block
    text: str
    id: str = ""  # empty if the source gives it none
    series: str = ""  # how its new id begins, if it needs one
    notes: list[Block] = field(default_factory=list)
    fields: dict[str, list[str]] = field(default_factory=dict)


def entries_in(blocks: list[Block], role: FileRole) -> dict[Block, Found]:
    if role == "design":
        return {}
    candidates = [block for block in blocks if block.kind not in ("code", "comment", "rule")]
    found = _tasks(candidates) if role == "tasks" else [_entry(b, role) for b in candidates]
    entries = [entry for entry in found if entry and (entry.text or entry.id)]
    # What stands under `### T1 Title` is about T1, unless it has an id of its own.
    titles = {entry.block for entry in entries if entry.block.kind == "heading"}
    entries = [entry for entry in entries if entry.id or titles.isdisjoint(entry.block.above())]
    # A summary table or a cross-reference repeats an id. It does not define a second entry.
    defined = {e.id for e in entries if e.block.kind == "item" and e.id}
    return {e.block: e for e in entries if e.block.kind == "item" or e.id not in defined}


def section_for(block: Block, role: FileRole) -> str | None:
    """The section that takes a block which is no part of an entry."""
    if role == "tasks":
        return None
    if role == "design":
        return "Analysis"
    headings = block.headings()
    for heading in headings:
        if title := section_named(heading):
            return title
    is_opening = all(heading.level == 1 for heading in headings) and role != "delta"
    return "Goal" if role == "ticket" or is_opening or _story(block) else "Notes"


def section_named(heading: Block) -> str | None:
    names = [*_SECTIONS.items(), *_LISTS.items()]
    return next((title for title, name in names if name.fullmatch(heading.name)), None)


def _tasks(blocks: list[Block]) -> list[Found | None]:
    """In a file of tasks, the boxes. Failing that what has an id, and failing that any list."""
    tasks = [block for block in blocks if block.ticked is not None]
    ids = {_task(block).id for block in tasks}
    for block in blocks:
        # "T3 and T4 can run together" is about tasks that the file has already.
        if (id := _TASK_ID.match(block.text)) and id[1] not in ids:
            ids.add(id[1])
            tasks.append(block)
    tasks = tasks or [block for block in blocks if _is_top_item(block)]
    return [_task(block) for block in sorted(tasks, key=lambda block: block.lines.start)]


def _task(block: Block) -> Found:
    if id := _TASK_ID.match(block.text):
        return Found("Tasks", block, block.text[id.end() :], id[1], "T")
    if number := _TASK_NUMBER.match(block.text):
        return Found("Tasks", block, block.text[number.end() :], f"T{number[1]}", "T")
    return Found("Tasks", block, block.text, series="T")


def _entry(block: Block, role: FileRole) -> Found | None:
    text, headings = block.text, block.headings()
    if named := _NAMED_REQUIREMENT.fullmatch(text):
        is_removed = any(heading.name.startswith("removed") for heading in headings)
        title = f"Removed: {named[1]}" if is_removed else named[1]
        return Found("Acceptance", block, title, series="R")
    if id := _REQUIREMENT_ID.match(text):
        return Found("Acceptance", block, text[id.end() :], id[1], "A")
    listed = next(filter(None, map(section_named, headings)), None)
    is_listed = _is_top_item(block) or block.ticked is not None
    is_scenario = block.kind in ("item", "paragraph") and _SCENARIO.match(plain(text))
    if story := _story(block):
        is_item = is_scenario or (is_listed and (block.numbered or listed == "Acceptance"))
        return Found("Acceptance", block, text, series=f"US{story}.") if is_item else None
    if is_scenario or (is_listed and listed == "Acceptance"):
        id = _ANY_ID.match(text)
        # Unless it is set off or looks like one of ours, it may be a word such as `UTF-8`.
        if id and (":" in id[0] or "*" in id[0] or re.fullmatch(r"[AR]\d+", id[1])):
            return Found("Acceptance", block, text[id.end() :], id[1], "A")
        return Found("Acceptance", block, text, series="A")
    is_loose_box = role == "ticket" and block.ticked is not None and listed in (None, "Goal")
    return _task(block) if is_loose_box or (is_listed and listed == "Tasks") else None


def _is_top_item(block: Block) -> bool:
    return block.kind == "item" and not (block.parent and block.parent.kind == "item")


def _story(block: Block) -> str | None:
    found = (_STORY.search(heading.text) for heading in block.headings() if heading.level > 1)
    return next((story[1] or story[2] for story in found if story), None)
