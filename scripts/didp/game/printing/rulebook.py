"""Put the present rules in the order in which a rulebook tells them."""

import re
from dataclasses import replace

from didp.game.cards.workbook import Workbook
from didp.game.rules import TWEAK, Rule, sentences
from didp.text.escaping import terminal_text
from didp.text.naming import words

IDEA, PIECES, SETTING_UP, TURN, END, SCORE = _CHAPTERS = (
    *("The idea", "The pieces", "Setting up", "A turn", "The end", "The score"),
)
# Each of the interview's answers has its chapter, in this order.
_OF_ANSWERS = {
    "idea": IDEA,
    "components": PIECES,
    "setting_up": SETTING_UP,
    "core_loop": TURN,
    "turns": TURN,
    "round_end": TURN,
    "game_end": END,
    "win": SCORE,
}
_WITH_A_HEADING = ("turns", "round_end")
# Any other rule goes by the first of these that its words match, and else belongs to a turn.
_SIGNS = {
    SCORE: r"ties?|tied|tie ?break\w*|wins?|winners?|final scor\w+|scoring",
    END: r"game end\w*|end of the game|last round",
    SETTING_UP: (
        r"set ?up|setting up|(starts?|begins?) with|starting|opening|dealt|first player|goes first"
        r"|before the first|(\d|two|three|four|five|six) players"
    ),
}


def chapters_of(rules: list[Rule], workbook: Workbook) -> list[tuple[str, list[Rule]]]:
    """A game without rules has no rulebook, whatever its workbook holds."""
    if not rules:
        return []
    chapters: dict[str, list[Rule]] = {title: [] for title in _CHAPTERS}
    by_key = {rule.key: rule for rule in rules}
    for key, title in _OF_ANSWERS.items():
        if key in by_key:
            label = by_key[key].label if key in _WITH_A_HEADING else ""
            chapters[title].append(replace(by_key[key], label=label))
    chapters[PIECES] += _inventory(workbook)
    if "assumed" in by_key:
        for title, rule in _shared_out(by_key["assumed"]).items():
            chapters[title].append(rule)
    for rule in rules:
        if rule.key not in (*_OF_ANSWERS, "assumed"):
            chapters[_chapter_for(f"{rule.feature} {rule.label}")].append(_headed(rule))
    chapters[SETTING_UP] += _numbers(workbook)
    return [(title, own) for title, own in chapters.items() if own]


def _chapter_for(text: str) -> str:
    said = words(text)
    return next(
        (title for title, sign in _SIGNS.items() if re.search(rf"\b({sign})\b", said)), TURN
    )


def _shared_out(assumed: Rule) -> dict[str, Rule]:
    """What was filled in for the designer is about anything, so each sentence finds its chapter."""
    texts: dict[str, list[str]] = {TURN: []} if assumed.examples else {}
    for sentence in sentences(assumed.text):
        texts.setdefault(_chapter_for(sentence), []).append(sentence)
    rules = {title: Rule("", "", " ".join(own)) for title, own in texts.items()}
    if TURN in rules:  # it comes after other headings
        rules[TURN] = replace(rules[TURN], label="Also", examples=assumed.examples)
    return rules


def _headed(rule: Rule) -> Rule:
    if words(rule.label) == TWEAK:
        return replace(rule, label="A change")
    is_said_twice = words(rule.label) == words(rule.feature)
    parts = [rule.feature] if is_said_twice else [rule.feature, rule.label]
    return replace(rule, label=": ".join(filter(None, parts)))


def _inventory(workbook: Workbook) -> list[Rule]:
    lines = []
    for table in workbook.tables:
        role, items = table.linked.role, [item for item in table.items if item.copies]
        if role == "deck":
            lines.append(f"{table.name}: {table.copies} cards")
        elif role == "tokens":
            lines.append(f"{table.name}: " + ", ".join(f"{i.copies} × {i.name}" for i in items))
        elif role == "icons":
            lines.append(f"{table.name}: " + ", ".join(f"{{{i.name}}} {i.name}" for i in items))
        elif role != "numbers":
            lines.append(f"{table.name}: " + ", ".join(item.name for item in items))
    return [Rule("", "In the box", terminal_text("\n".join(lines)))] if lines else []


def _numbers(workbook: Workbook) -> list[Rule]:
    rules = []
    for table in workbook.tables:
        if table.linked.role == "numbers":
            written = table.items[0].written
            lines = (f"{column.heading}: {written[column.key]}" for column in table.columns)
            rules.append(Rule("", "The numbers", terminal_text("\n".join(lines))))
    return rules
