"""Read and edit a game's PROJECT.md."""

import re
from dataclasses import dataclass

from didp.game.design import FIRST_EXAMPLES, FIRST_PHASE, Design, Feature, Idea, is_section_of
from didp.text.escaping import markdown_text
from didp.text.markdown import (
    Section,
    after_text,
    labelled,
    outline,
    plain,
    replace_body,
    replace_lines,
)
from didp.text.naming import words

UNTITLED = "Untitled Game"
IDENTITY, MECHANICS, IDEAS = "Identity", "Core Mechanics", "Deferred Ideas"
# Where each answer of the interview stands.
IDENTITY_LABELS = {
    "idea": "Theme",
    "setting_up": "Setting Up",
    "core_loop": "Core Loop",
    "win": "Win Condition",
    "assumed": "Assumed",
    "sources": "Sources",
}
MECHANICS_TITLES = {
    "components": "Components",
    "turns": "Turn Structure",
    "round_end": "Round End",
    "game_end": "Game End",
}
BLANK_DESIGN = "\n\n".join(
    [f"# {UNTITLED}", f"## {IDENTITY}", f"## {MECHANICS}"]
    + [f"### {title}" for title in MECHANICS_TITLES.values()]
    + [f"## {IDEAS}\n"]
)
_LABELS = {words(label) for label in IDENTITY_LABELS.values()}
_FIXED = {words(title) for title in (IDENTITY, MECHANICS, IDEAS, *MECHANICS_TITLES.values())}


@dataclass
class _Labelled:
    line: int
    sources: list[str]  # one for each line of the value

    @property
    def value(self) -> str:
        return plain(" ".join(self.sources))


def parse_design(text: str) -> Design:
    top = outline(text)
    title = _title(top)
    answers = {}
    if title and plain(title.source) != UNTITLED:
        answers["name"] = plain(title.source)
    identity = _values(_section(top, IDENTITY))
    for key, label in IDENTITY_LABELS.items():
        if value := identity.get(words(label)):
            answers[key] = value
    for key, heading in MECHANICS_TITLES.items():
        if (section := _section(top, heading)) and section.filled:
            answers[key] = "\n".join(part.text() for part in section.walk()).strip()
    features = [_feature(section) for section in _feature_sections(top)]
    backlog = _section(top, IDEAS)
    items = [item for part in (backlog.walk() if backlog else ()) for item in part.items]
    ideas = [Idea(plain(item.source), item.ticked, item.line) for item in items]
    names = {section.name for section in top.walk()}
    return Design(words(MECHANICS) in names or len(names & _FIXED) > 1, answers, features, ideas)


def set_answer(text: str, key: str, value: str) -> str:
    """Write one of the interview's answers in its place."""
    if key in IDENTITY_LABELS:
        text = _with_section(text, IDENTITY, before=MECHANICS)
        return _set_labelled(text, _need(text, IDENTITY), IDENTITY_LABELS[key], value, bullet="")
    if key in MECHANICS_TITLES:
        text = _with_section(text, MECHANICS, before=IDEAS)
        if not _section(outline(text), MECHANICS_TITLES[key]):
            text = _insert(text, _need(text, MECHANICS).end, f"\n### {MECHANICS_TITLES[key]}")
        return replace_body(text, _need(text, MECHANICS_TITLES[key]), markdown_text(value))
    heading, lines = f"# {markdown_text(value)}", text.split("\n")
    if title := _title(outline(text)):
        return "\n".join([*lines[: title.line], heading, *lines[title.body :]])
    return f"{heading}\n\n{text}"


def set_rule(text: str, feature: str, key: str, value: str) -> str:
    """Write one agreed rule in the section of its feature."""
    feature, key = _home_of(feature, key)
    if not _feature_section(text, feature):
        backlog = _section(outline(text), IDEAS)
        at = backlog.line if backlog else text.count("\n") + 1
        heading = FIRST_EXAMPLES if feature == FIRST_PHASE else f"Feature: {markdown_text(feature)}"
        text = _insert(text, at, f"\n## {heading}")
    section = _feature_section(text, feature)
    assert section
    label = re.sub(r"^example (\d+) (.+)", r"Example \1 (\2)", key.replace("_", " "))
    return _set_labelled(text, section, label, value, bullet="- ")


def restore_answer(text: str, old: str, feature: str, key: str) -> str:
    """Put back what `old` said under `key`, if anything. A section keeps its old layout."""
    design = parse_design(old)
    if key in MECHANICS_TITLES and key in design.answers:
        title = MECHANICS_TITLES[key]
        text, was = set_answer(text, key, design.answers[key]), _need(old, title)
        body = "\n".join(old.split("\n")[was.body : was.own_end]).strip("\n")
        return replace_body(text, _need(text, title), body)
    if key in design.answers:
        return set_answer(text, key, design.answers[key])
    feature, key = _home_of(feature, key)
    rules = design.rules_under(feature)
    return set_rule(text, feature, key, rules[words(key)]) if words(key) in rules else text


def strike_new_rule(text: str, old: str, feature: str, key: str) -> str:
    """Take out a rule that `old` did not have."""
    feature, key = _home_of(feature, key)
    is_old = words(key) in parse_design(old).rules_under(feature)
    return text if is_old else strike_rule(text, feature, key)


def strike_rule(text: str, feature: str, key: str) -> str:
    section = _feature_section(text, feature)
    found = _labelled_lines(section).get(words(key)) if section else None
    if not found:
        return text
    lines = text.split("\n")
    return "\n".join([*lines[: found.line], *lines[found.line + len(found.sources) :]])


def add_idea(text: str, idea: str) -> str:
    text = _with_section(text, IDEAS, before=None)
    return _insert(text, _need(text, IDEAS).own_end, f"- [ ] {markdown_text(idea)}")


def _home_of(feature: str, key: str) -> tuple[str, str]:
    """A key such as `shell_trading/cost` names a rule of another feature."""
    other, _, key = key.rpartition("/")
    return other.replace("_", " ") or feature, key


def _set_labelled(text: str, section: Section, label: str, value: str, bullet: str) -> str:
    line = f"**{markdown_text(label)}:** {markdown_text(value)}"
    if found := _labelled_lines(section).get(words(label)):
        lines = text.split("\n")
        marker = re.match(r"[\s>]*(?:(?:[-*+•]|\d+[.)])\s+)?", lines[found.line])
        lines[found.line : found.line + len(found.sources)] = [(marker[0] if marker else "") + line]
        return "\n".join(lines)
    return _insert(text, section.own_end, bullet + line)


def _feature(section: Section) -> Feature:
    title = plain(section.source)
    title = "" if title == FIRST_EXAMPLES else title.removeprefix("Feature:").strip()
    return Feature(heading_words(section), section.filled, _values(section), title)


def _values(section: Section | None) -> dict[str, str]:
    found = _labelled_lines(section) if section else {}
    return {label: value for label, each in found.items() if (value := each.value)}


def _labelled_lines(section: Section) -> dict[str, _Labelled]:
    """A value runs on to the next label. After a bold label, only a bold one is the next."""
    found: dict[str, _Labelled] = {}
    for paragraph in section.paragraphs:
        current, was_bold = None, False
        for line, source in paragraph.lines():
            label, value = labelled(source)
            bold = source.lstrip().startswith(("**", "__"))
            if label and (bold or not was_bold or label in _LABELS):
                current = found[label] = _Labelled(line, [value])
                was_bold = bold
            elif current:
                current.sources.append(source.strip())
    return found


def _insert(text: str, before_line: int, new: str) -> str:
    """Put `new` after the last line with words above `before_line`."""
    lines = text.split("\n")
    at = after_text(lines, before_line)
    return replace_lines(lines, at, at, new)


def _with_section(text: str, title: str, before: str | None) -> str:
    top = outline(text)
    if _section(top, title):
        return text
    follower = _section(top, before) if before else None
    return _insert(text, follower.line if follower else top.end, f"\n## {title}")


def _title(top: Section) -> Section | None:
    """The first heading, if others stand under it. A game may be called "Game End"."""
    first = top.children[0] if top.children else None
    if first and first.level > 1 and first.source.startswith("Feature:"):
        return None
    return first if first and (first.name not in _FIXED or _holds_mechanics(first)) else None


def _holds_mechanics(section: Section) -> bool:
    return any(part.name == words(MECHANICS) for part in section.walk()[1:])


def _body(top: Section) -> list[Section]:
    title = _title(top)
    return [section for section in top.walk()[1:] if section is not title]


def _section(top: Section, title: str) -> Section | None:
    return next((section for section in _body(top) if section.name == words(title)), None)


def _need(text: str, title: str) -> Section:
    section = _section(outline(text), title)
    assert section
    return section


def _feature_sections(top: Section) -> list[Section]:
    return [section for section in _body(top) if section.name not in _FIXED]


def _feature_section(text: str, title: str) -> Section | None:
    sections = _feature_sections(outline(text))
    return next((each for each in sections if is_section_of(heading_words(each), title)), None)


def heading_words(section: Section) -> str:
    """Unlike `section.name`, with a number in front: a feature may be called "2 players"."""
    return words(plain(section.source))
