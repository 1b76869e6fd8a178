"""What became of a game's phases: HISTORY.md, and the marks in PROJECT.md."""

import re

from didp.engine.model.round import Round
from didp.game.design_file import parse_design
from didp.game.options import REMOVED, same_work
from didp.system.naming import words
from didp.text.escaping import markdown_text
from didp.text.markdown import Section, outline

_MARK = f" ({REMOVED})"


def add_line(text: str | None, round: Round, label: str, value: str) -> str:
    """Add to the phase's entry, unless it says so already."""
    text, entry = _with_entry(text, round)
    lines, line = text.split("\n"), f"- **{label}:** {markdown_text(value)}"
    at = min(entry.own_end, len(lines))
    if line in lines[entry.line : at]:
        return text
    while lines[at - 1].strip() in ("", "---"):
        at -= 1
    return "\n".join([*lines[:at], line, *lines[at:]])


def retire_phase(text: str | None, round: Round) -> str:
    return _retire(*_with_entry(text, round))


def retire_feature(text: str, title: str) -> str:
    """Its rules stay to be read, under a heading that a second try will not take for its own."""
    feature = parse_design(text).feature(title)
    for section in outline(text).walk()[1:]:
        if feature and words(section.source) == feature.name:
            text = _retire(text, section)
    return text


def reinstate_phase(text: str, round: Round) -> str:
    return _reinstate(text, words(f"Phase {round.number}: {markdown_text(round.title)}"))


def reinstate_feature(text: str, old: str, round: Round) -> str:
    """Take away the marks of an undo. `old` is the design as that found it."""
    design = parse_design(old)
    if feature := design.feature(round.title):
        text = _reinstate(text, feature.name)
    lines, old_lines = text.split("\n"), old.split("\n")
    was, now = (
        [idea.line for idea in ideas if same_work(idea.text, round.title)]
        for ideas in (design.ideas, parse_design(text).ideas)
    )
    for old_line, line in zip(was, now, strict=False):
        if lines[line].endswith(_MARK):
            lines[line] = old_lines[old_line]
    return "\n".join(lines)


def tick_idea(text: str, title: str, note: str, *, also_done: bool = False) -> str:
    lines = text.split("\n")
    for idea in parse_design(text).ideas:
        if same_work(idea.text, title) and (also_done or not idea.done):
            ticked = re.sub(r"([-*+.)]\s+)(\[.?\]\s*)?", r"\1[x] ", lines[idea.line], count=1)
            lines[idea.line] = f"{ticked} ({note})"
    return "\n".join(lines)


def _retire(text: str, section: Section) -> str:
    lines = text.split("\n")
    lines[section.line] += _MARK
    return "\n".join(lines)


def _reinstate(text: str, heading: str) -> str:
    """An earlier try has the same heading, so only the last one loses its mark."""
    lines, wanted = text.split("\n"), words(heading + _MARK)
    if marked := [s.line for s in outline(text).walk()[1:] if words(s.source) == wanted]:
        lines[marked[-1]] = lines[marked[-1]].replace(_MARK, "")
    return "\n".join(lines)


def _with_entry(text: str | None, round: Round) -> tuple[str, Section]:
    heading = f"Phase {round.number}: {markdown_text(round.title)}"
    text = text or "# Design History\n"
    if entries := [s for s in outline(text).walk() if words(s.source) == words(heading)]:
        return text, entries[-1]
    text = f"{text.rstrip()}\n\n## {heading}\n"
    return text, outline(text).walk()[-1]
