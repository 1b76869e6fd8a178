"""Sort every line of a source into a section of the spec or the plan, or into what is left."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from didp.engine.storage.project import reading
from didp.importing.blocks import Block, blocks_of
from didp.importing.clarified import is_open_point
from didp.importing.links import give_ids, link
from didp.importing.recognise import Found, entries_in, section_for, section_named
from didp.importing.source import Source, SourceFile
from didp.text.escaping import clip, fence_for, markdown_code, markdown_text
from didp.text.markdown import plain
from didp.text.naming import words

_LISTS = ("Acceptance", "Tasks")
_TITLE_PREFIX = re.compile(
    r"^(?:feature specification|implementation plan|change|proposal|tasks|title):\s*", re.IGNORECASE
)
_FRONT_TITLE = re.compile(r"\A\s*---\s*\n(?:.+\n)*?title:[ \t]*[\"']?(.+?)[\"']?[ \t]*\n")
_DATED = re.compile(r"^[\d-]+-")
_LONGEST_TITLE = 200


@dataclass
class Draft:
    title: str = ""
    sections: dict[str, str] = field(default_factory=dict)  # Markdown, by heading
    items: list[Found] = field(default_factory=list)
    tasks: list[Found] = field(default_factory=list)
    changed_ids: list[str] = field(default_factory=list)
    left: dict[str, dict[int, str]] = field(default_factory=dict)  # by file and line number


def draft_of(source: Source, goal: str) -> Draft:
    blocks = {}
    for file in source.files:
        with reading(file.name):
            blocks[file] = blocks_of(file.text)
    found = {file: entries_in(blocks[file], file.role) for file in source.files}
    entries = [entry for of_file in found.values() for entry in of_file.values()]
    draft = Draft(goal or _title(source, blocks[source.files[0]]), changed_ids=give_ids(entries))
    draft.items = [entry for entry in entries if entry.section == "Acceptance"]
    draft.tasks = [entry for entry in entries if entry.section == "Tasks"]
    loose = {file: _attach_notes(blocks[file], found[file]) for file in source.files}
    link(draft.tasks, draft.items)

    sections: dict[str, list[str]] = defaultdict(list)
    for file in source.files:
        writer = _Writer(file, found[file], sections, draft.title)
        for block in loose[file]:
            writer.place(block)
        if left := writer.left():
            draft.left[file.name] = left
    draft.sections = {title: "\n".join(lines).strip("\n") for title, lines in sections.items()}
    return draft


def _title(source: Source, blocks: list[Block]) -> str:
    file = source.files[0]
    said = [block for block in blocks if block.text and block.kind in ("heading", "paragraph")]
    is_title = said and not section_named(said[0]) and (said[0].level == 1 or file.role == "ticket")
    if front := _FRONT_TITLE.match(file.text):
        title = front[1]
    elif is_title:
        title = _as_title(said[0])
    elif source.folder and file.role != "ticket":
        title = _DATED.sub("", source.folder.name).replace("-", " ").capitalize()
    else:
        title = next((plain(block.text) for block in said if block.kind == "paragraph"), "")
    return clip(title, _LONGEST_TITLE)


def _as_title(block: Block) -> str:
    return _TITLE_PREFIX.sub("", plain(block.text), 1)


def _attach_notes(blocks: list[Block], found: dict[Block, Found]) -> list[Block]:
    """Hand each entry what stands under it. Returns the entries' blocks and all others."""
    loose = []
    for block in blocks:
        owner = next((found[above] for above in block.above() if above in found), None)
        if owner and block not in found and block.kind not in ("comment", "rule"):
            owner.notes.append(block)
        else:
            loose.append(block)
    return loose


class _Writer:
    """Adds one file's blocks to the sections, and keeps count of the lines that it has used."""

    def __init__(
        self, file: SourceFile, found: dict[Block, Found], sections: dict[str, list[str]], goal: str
    ) -> None:
        self._file, self._found, self._sections, self._goal = file, found, sections, goal
        self._lines = file.text.split("\n")
        self._used: set[int] = set()
        self._shown: set[tuple[str, Block]] = set()  # headings, by the section that shows them
        self._ends: dict[str, int] = {}  # by section: the line after its last prose or entry
        self._with_entries = {heading for block in found for heading in block.headings()}

    def place(self, block: Block) -> None:
        if entry := self._found.get(block):
            self._add(entry.section, block, _entry_lines(entry), joins=True)
            self._used.update(line for note in entry.notes for line in note.lines)
        elif block.kind == "rule" or (block.kind == "heading" and self._is_goal(block)):
            self._used.update(block.lines)
        elif block.kind not in ("comment", "heading") and (section := self._section(block)):
            if section in _LISTS:  # where each bullet would be read as an entry
                self._add(section, block, _quoted(block), joins=False)
            else:
                lines = [self._lines[number].rstrip() for number in block.lines]
                self._add(section, block, lines, joins=self._ends.get(section) == block.lines.start)

    def left(self) -> dict[int, str]:
        rows = enumerate(self._lines)
        return {n + 1: line for n, line in rows if n not in self._used and line.strip("> \t")}

    def _is_goal(self, heading: Block) -> bool:
        return _as_title(heading) == self._goal

    def _section(self, block: Block) -> str | None:
        if section := section_for(block, self._file.role):
            return section
        is_beside_tasks = any(h.level > 1 and h in self._with_entries for h in block.headings())
        return "Tasks" if is_beside_tasks or is_open_point(block) else None

    def _add(self, section: str, block: Block, lines: list[str], *, joins: bool) -> None:
        out = self._sections[section]
        if self._file.role == "delta" and section not in self._ends:
            out += ["", f"From {markdown_code(self._file.name)}:"]
            joins = False
        for heading in reversed(block.headings()):
            self._used.update(heading.lines)
            is_said = self._is_goal(heading) or words(heading.text) == words(section)
            if not is_said and heading not in self._found and (section, heading) not in self._shown:
                # In bold, since a heading such as "Tasks" would mean something to didp.
                out += ["", f"**{markdown_text(plain(heading.text))}**"]
                self._shown.add((section, heading))
                joins = False
        follows_entry = bool(out) and out[-1].startswith(("- ", "  "))
        out += lines if joins and (follows_entry or section not in _LISTS) else ["", *lines]
        self._used.update(block.lines)
        self._ends[section] = block.lines.stop


def _entry_lines(entry: Found) -> list[str]:
    text, notes = entry.text, entry.notes
    is_only_a_name = entry.block.kind == "heading" and entry.section == "Acceptance"
    if is_only_a_name and notes and notes[0].kind == "paragraph":
        text, notes = f"{text}: {notes[0].text}", notes[1:]
    lines = [f"- {entry.id} {text}".rstrip()]
    lines += [f"  - {name}: {', '.join(ids)}" for name, ids in entry.fields.items() if ids]
    for note in notes:
        # The label keeps a source's own `check:` or `changes:` from becoming a proof.
        if note.kind == "code":
            lines += [f"  {line}".rstrip() for line in _fenced(note.text)]
        elif note.text:
            depth = note.above().index(entry.block)
            under_note = depth > 0 and lines[-1].lstrip().startswith("- note:")
            lines.append(f"{'    ' if under_note else '  '}- note: {note.text}")
    if entry.block.ticked:  # a box would go on saying "done" while the entry is open
        lines.append("  - note: ticked in the source, so the work may be there already")
    return lines


def _quoted(block: Block) -> list[str]:
    if block.kind == "code":
        return _fenced(block.text)
    starts_plainly = re.match(r"\*\*|[^\W\d]", block.text)
    return [f"> {block.text if starts_plainly else markdown_text(plain(block.text))}"]


def _fenced(code: str) -> list[str]:
    return [fence_for(code), *code.split("\n"), fence_for(code)]
