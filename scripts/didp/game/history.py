"""What became of a game's phases: HISTORY.md, and the marks in PROJECT.md."""

import re

from didp.engine.model.round import Round
from didp.engine.storage.project import reading
from didp.game.design_file import heading_words, parse_design
from didp.game.design_store import DESIGN_PATH, HISTORY_PATH
from didp.game.options import REMOVED, same_work
from didp.system.files import Files
from didp.text.escaping import markdown_text
from didp.text.markdown import Section, outline
from didp.text.naming import words

_MARK = f" ({REMOVED})"


def add_line(files: Files, round: Round, label: str, value: str) -> None:
    """Add to the phase's entry, unless it says so already."""
    with reading(HISTORY_PATH):
        text, entry = _with_entry(files.read(HISTORY_PATH), round)
    lines, line = text.split("\n"), f"- **{label}:** {markdown_text(value)}"
    at = min(entry.own_end, len(lines))
    if line not in lines[entry.line : at]:
        while lines[at - 1].strip() in ("", "---"):
            at -= 1
        files.write(HISTORY_PATH, "\n".join([*lines[:at], line, *lines[at:]]))


def tick_idea(files: Files, title: str, note: str, *, also_done: bool = False) -> None:
    with reading(DESIGN_PATH):
        text = files.read(DESIGN_PATH) or ""
        lines, ideas = text.split("\n"), parse_design(text).ideas
    for idea in ideas:
        if same_work(idea.text, title) and (also_done or not idea.done):
            ticked = re.sub(r"([-*+.)]\s+)(\[.?\]\s*)?", r"\1[x] ", lines[idea.line], count=1)
            lines[idea.line] = f"{ticked} ({note})"
    files.write(DESIGN_PATH, "\n".join(lines))


def mark_removed(files: Files, round: Round) -> None:
    """Its rules stay to be read, under a heading that a second try will not take for its own."""
    with reading(DESIGN_PATH):
        text = files.read(DESIGN_PATH) or ""
        if feature := parse_design(text).feature(round.title):
            files.write(DESIGN_PATH, _marked(text, _sections(text, feature.name)))
    with reading(HISTORY_PATH):
        text, entry = _with_entry(files.read(HISTORY_PATH), round)
        files.write(HISTORY_PATH, _marked(text, [entry]))


def unmark_removed(files: Files, round: Round, old_design: str) -> None:
    """Take away the marks of an undo. `old_design` is PROJECT.md as that undo found it."""
    with reading(DESIGN_PATH):
        text, design = files.read(DESIGN_PATH) or "", parse_design(old_design)
        if feature := design.feature(round.title):
            text = _unmarked(text, feature.name)
        was, now = (
            [idea.line for idea in ideas if same_work(idea.text, round.title)]
            for ideas in (design.ideas, parse_design(text).ideas)
        )
    lines, old_lines = text.split("\n"), old_design.split("\n")
    for old_line, line in zip(was, now, strict=False):
        if lines[line].endswith(_MARK):
            lines[line] = old_lines[old_line]
    files.write(DESIGN_PATH, "\n".join(lines))
    with reading(HISTORY_PATH):
        if told := files.read(HISTORY_PATH):
            files.write(HISTORY_PATH, _unmarked(told, _heading(round)))


def _marked(text: str, sections: list[Section]) -> str:
    lines = text.split("\n")
    for section in sections:
        lines[section.line] += _MARK
    return "\n".join(lines)


def _unmarked(text: str, heading: str) -> str:
    """An earlier try has the same heading, so only the last one loses its mark."""
    lines = text.split("\n")
    for section in _sections(text, heading + _MARK)[-1:]:
        lines[section.line] = lines[section.line].replace(_MARK, "")
    return "\n".join(lines)


def _with_entry(text: str | None, round: Round) -> tuple[str, Section]:
    text, heading = text or "# Design History\n", _heading(round)
    if entries := _sections(text, heading):
        return text, entries[-1]
    text = f"{text.rstrip()}\n\n## {markdown_text(heading)}\n"
    return text, outline(text).walk()[-1]


def _sections(text: str, heading: str) -> list[Section]:
    return [each for each in outline(text).walk()[1:] if heading_words(each) == words(heading)]


def _heading(round: Round) -> str:
    return f"Phase {round.number}: {round.title}"
