"""Give each entry an id of its own, and tie the tasks to items and to each other."""

import re
from itertools import count, groupby

from didp.importing.blocks import Block
from didp.importing.recognise import Found

_MENTION = re.compile(r"(?<![A-Za-z\d])[A-Z]{1,4}-?\d+(?:\.\d+)*[a-z]?", re.ASCII)
_DEPENDS = re.compile(r"(?:depends? on|blocked by)\b([^);]*)", re.IGNORECASE)
_SPAN = re.compile(r"(T\d+)\s*(?:[-–]|to|through)\s*(T\d+)")
_STORY_TAG = re.compile(r"\[(US\d+)\]")
_PARALLEL = "[P]"


def give_ids(entries: list[Found]) -> list[str]:
    """Returns a sentence for each id of the source that could not stay."""
    wanted = [re.sub(r"(?<=\d)[A-Z]$", lambda end: end[0].lower(), e.id) for e in entries]
    taken, given, changes = set(wanted), set(), []
    numbers = {entry.series: count(1) for entry in entries}
    for entry, id in zip(entries, wanted, strict=True):
        if not id or id in given:
            fresh = (f"{entry.series}{number}" for number in numbers[entry.series])
            id = next(each for each in fresh if each not in taken)
        if entry.id not in ("", id):
            changes.append(f"{entry.id} on line {entry.block.lines.start + 1} is now {id}.")
        entry.id = id
        given.add(id)
    return changes


def link(tasks: list[Found], items: list[Found]) -> None:
    ids = [task.id for task in tasks]
    stated = {task.id: _stated_order(task, ids) for task in tasks}
    # What is stated outranks what is implied: together they could make a circle.
    pulled_ahead = {id for n, own in enumerate(ids) for id in stated[own] if id in ids[n:]}
    implied = _implied_order(tasks) if any(_PARALLEL in task.text for task in tasks) else {}
    for task in tasks:
        named, stories = set(_MENTION.findall(_words(task))), _STORY_TAG.findall(task.text)
        covers = [i.id for i in items if i.id in named or i.id.partition(".")[0] in stories]
        before = [] if task.id in pulled_ahead else implied.get(task.id, [])
        task.fields = {"covers": covers, "after": list(dict.fromkeys(stated[task.id] + before))}


def _words(task: Found) -> str:
    return "; ".join([task.text, *(note.text for note in task.notes if note.kind != "code")])


def _stated_order(task: Found, ids: list[str]) -> list[str]:
    said = " ".join(_DEPENDS.findall(_words(task)))
    named = {*_MENTION.findall(said), *(f"T{n}" for n in re.findall(r"\b\d+(?:\.\d+)+", said))}
    for first, last in _SPAN.findall(said):
        if first in ids and last in ids:
            named.update(ids[ids.index(first) : ids.index(last)])
    return [id for id in ids if id in named and id != task.id]


def _implied_order(tasks: list[Found]) -> dict[str, list[str]]:
    """Spec Kit's rule: one after another, but `[P]` neighbours and whole stories side by side."""
    order: dict[str, list[str]] = {}
    shared: list[str] = []  # the end of the last phase that is no story
    story_ends: list[str] = []
    for _, group in groupby(tasks, _phase):
        phase = list(group)
        is_story = all(_STORY_TAG.search(task.text) for task in phase)
        before = shared if is_story else story_ends or shared
        for _, stage in groupby(phase, lambda task: _PARALLEL in task.text or task.id):
            ids = [task.id for task in stage]
            order |= dict.fromkeys(ids, before)
            before = ids
        shared, story_ends = (shared, story_ends + before) if is_story else (before, [])
    return order


def _phase(task: Found) -> Block | None:
    return next((heading for heading in task.block.headings() if heading.level == 2), None)
