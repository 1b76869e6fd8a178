"""Read and edit STATE.md."""

import re
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

from didp.core.naming import words
from didp.formats.escaping import markdown_text
from didp.formats.markdown import Section, labelled, outline, plain
from didp.formats.text import FormatError

T = TypeVar("T")
CURRENT, PROGRESS, LAST, NEXT = "Current Phase", "Progress", "Last Action", "Next Steps"
_STATUSES = {"in progress": False, "complete": True, "completed": True}
_NOTE = re.compile(r"\s*(?:←|<-+\s|<!--).*", re.DOTALL)
_PHASE = re.compile(r"\W*(\d{1,6})\b\s*[-–—:.]?\s*(.*)", re.DOTALL)
_STATUS_WORDS = re.compile(r"in[\W_]+progress|completed?", re.IGNORECASE)
_BOX = re.compile(r"\\?\[[^\]\\]{0,2}\\?\]")


@dataclass(frozen=True)
class Box:
    name: str
    mark: str | None
    line: int  # from 0, like every line here
    end: int

    @property
    def ticked(self) -> bool:
        return (self.mark or "").strip() in ("x", "X")

    def is_for(self, title: str) -> bool:
        """A note may follow the title."""
        return f"{self.name} ".startswith(f"{words(title)} ")


@dataclass(frozen=True)
class Checklist:
    number: int
    name: str
    complete: bool
    phase_lines: list[int]
    status_lines: list[int]
    boxes: list[Box] = field(default_factory=list)
    last_action: str = ""
    next_steps: str = ""


def looks_like_checklist(text: str) -> bool:
    names = {section.name for section in outline(text).walk()}
    ours = names & {words(title) for title in (CURRENT, PROGRESS, LAST, NEXT)}
    return any(name.endswith("design state") for name in names) or (
        words(CURRENT) in ours and len(ours) > 1
    )


def parse_checklist(text: str) -> Checklist:
    top = outline(text)
    last_line = max(1, len(text.splitlines()))
    fields: dict[str, dict[int, str]] = {"phase": {}, "status": {}}
    for section in _sections(top, CURRENT):
        for line, source in (row for paragraph in section.paragraphs for row in paragraph.lines()):
            label, value = labelled(source)
            if label in fields:
                fields[label][line] = plain(_NOTE.sub("", value))
    for label, lines in fields.items():
        if not lines:
            _missing(last_line, f"there is no `{label.title()}:` line under `{CURRENT}`")
    if not (progress := _sections(top, PROGRESS)):
        _missing(last_line, f"there is no `{PROGRESS}` section")

    number, name = _agreed("Phase", {n: _phase(n, v) for n, v in fields["phase"].items()})
    complete = _agreed("Status", {n: _status(n, v) for n, v in fields["status"].items()})
    items = (item for section in progress for item in section.items)
    return Checklist(
        number=number,
        name=name,
        complete=complete,
        phase_lines=list(fields["phase"]),
        status_lines=list(fields["status"]),
        boxes=[Box(words(plain(item.source)), item.mark, item.line, item.end) for item in items],
        last_action="\n".join(section.text() for section in _sections(top, LAST)),
        next_steps="\n".join(section.text() for section in _sections(top, NEXT)),
    )


def set_status(text: str, complete: bool) -> str:
    lines = text.split("\n")
    for line in parse_checklist(text).status_lines:
        lines[line] = _STATUS_WORDS.sub("Complete" if complete else "In Progress", lines[line], 1)
    return "\n".join(lines)


def set_box(text: str, title: str, ticked: bool) -> str:
    """Tick or untick a box. A missing one is added at the end of the list."""
    lines, boxes = text.split("\n"), parse_checklist(text).boxes
    mark = "[x]" if ticked else "[ ]"
    found = [box for box in boxes if box.is_for(title) and box.mark is not None]
    for box in found:
        lines[box.line] = _BOX.sub(mark, lines[box.line], 1)
    if not found:
        heading = _sections(outline(text), PROGRESS)[0]
        lines.insert(
            _after_text(lines, boxes[-1].end) if boxes else heading.body, f"- {mark} {title}"
        )
    return "\n".join(lines)


def begin_phase(text: str, number: int, name: str, titles: list[str], known: list[str]) -> str:
    """Name the new phase, and replace the boxes in `known` by open ones for `titles`."""
    lines, state = text.split("\n"), parse_checklist(text)
    for line in state.phase_lines:
        label = re.match(r"[^:：]*[:：][*_]*", lines[line])
        lines[line] = f"{label[0] if label else '**Phase:**'} {number} - {markdown_text(name)}"
    old = [box for box in state.boxes if any(box.is_for(title) for title in known)]
    for box in reversed(old):
        del lines[box.line : _after_text(lines, box.end)]
    at = old[0].line if old else _sections(outline(text), PROGRESS)[0].body
    lines[at:at] = [f"- [ ] {title}" for title in titles]
    return set_status("\n".join(lines), complete=False)


def set_section(text: str, title: str, value: str) -> str:
    found = _sections(outline(text), title)
    if not found:
        return f"{text.rstrip()}\n\n## {title}\n{markdown_text(value)}\n"
    return replace_body(text, found[0], markdown_text(value))


def replace_body(text: str, section: Section, body: str) -> str:
    """Replace what stands under a heading, but not the blank lines around it."""
    lines = text.split("\n")
    end = max(section.body, _after_text(lines, section.own_end))
    start = next((n for n in range(section.body, end) if lines[n].strip()), end)
    return "\n".join([*lines[:start], body, *lines[end:]])


def _after_text(lines: list[str], end: int) -> int:
    while end > 0 and not lines[min(end, len(lines)) - 1].strip():
        end -= 1
    return end


def _sections(top: Section, title: str) -> list[Section]:
    return [section for section in top.walk() if section.name in (words(title), words(title)[:-1])]


def _phase(line: int, value: str) -> tuple[int, str]:
    found = _PHASE.match(value)
    if not found or int(found[1]) < 1:
        fix = "Write it like `**Phase:** 2 - Trading`."
        raise FormatError("bad_phase", line + 1, "the phase does not start with its number", fix)
    return int(found[1]), found[2]


def _status(line: int, value: str) -> bool:
    """Other words may follow In Progress. After Complete they could take it back."""
    said = words(re.split(r"[(:;]|\s[-–—]\s", value)[0])
    if said.startswith("in progress"):
        return False
    if said not in _STATUSES or "?" in value:
        fix = "Write `In Progress` or `Complete`."
        raise FormatError("bad_status", line + 1, f"unknown status `{value}`", fix)
    return _STATUSES[said]


def _agreed(label: str, values: dict[int, T]) -> T:
    (first_line, first), *others = values.items()
    for line, value in others:
        if value != first:
            cause = f"the {label} lines {first_line + 1} and {line + 1} disagree"
            raise FormatError("ambiguous", line + 1, cause, "Keep the one that is right.")
    return first


def _missing(line: int, cause: str) -> NoReturn:
    raise FormatError("missing_key", line, f"{cause}; the file may be cut off", "Put it back.")
