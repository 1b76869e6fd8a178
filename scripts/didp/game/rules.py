"""The present rules and their examples, as PROJECT.md has them.

An example has a number. A later feature changes an earlier example by giving that number
again, in its own section. So when the feature is undone, the earlier example counts once more.
A rule is changed where it stands, so PROJECT.md has one text for it.
"""

import re
from dataclasses import dataclass, field, replace

from didp.engine.storage.project import Project
from didp.game.design import Design, Feature
from didp.game.design_store import read_design
from didp.game.options import REMOVED
from didp.text.naming import words

DROPPED = "No longer applies"
TWEAK = "tweak"  # the key under which a change without questions is written down
CHANGES = "rules_changed"  # the key under which a feature lists the rules that it has replaced
_EXAMPLE = re.compile(r"(?P<before>.*?)\bexample\b(?: (?P<number>\d+)\b)?(?P<after>.*)")


@dataclass(frozen=True)
class Example:
    number: int | None  # None: it was written in by hand
    rule: str  # the key of the rule that it shows, in `words`
    text: str
    feature: Feature  # where it was last stated
    first: Feature  # where it was first stated

    @property
    def name(self) -> str:
        return f"example {self.number}" if self.number else "an example"


@dataclass(frozen=True)
class Rule:
    feature: str  # "" for the first game
    label: str
    text: str
    examples: list[str] = field(default_factory=list)
    # For `didp rule`: an answer's key, or a feature and a key, as in `shell_trading/cost`.
    key: str = field(default="", compare=False)


def is_example(key: str) -> bool:
    return "example" in words(key).split()


def rules_of(feature: Feature) -> dict[str, str]:
    stated = feature.rules.items()
    return {key: text for key, text in stated if not is_example(key) and key != words(CHANGES)}


def key_in(feature: Feature, key: str) -> str:
    return f"{feature.name.removeprefix('feature ')}/{key}".replace(" ", "_")


def sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.!?])\s+(?![a-z])|\n", text) if each]


def stated_examples(features: list[Feature]) -> list[Example]:
    """Every statement of an example, in order, whether or not a later one replaced it."""
    found = []
    for feature in features:
        for key, text in feature.rules.items():
            if label := _EXAMPLE.fullmatch(key):
                number = int(label["number"]) if label["number"] else None
                rule = words(f"{label['before']} {label['after']}")
                found.append(Example(number, rule, text, feature, feature))
    return found


def present_examples(design: Design) -> list[Example]:
    present: dict[int | str, Example] = {}
    for example in stated_examples(_present_features(design)):
        identity = example.number or example.text
        earlier = present.get(identity, example)
        present[identity] = replace(example, first=earlier.first)
    return [example for example in present.values() if words(example.text) != words(DROPPED)]


def present_rules(project: Project) -> list[Rule]:
    """A rule is also left out once a later feature has stated it anew, with its example."""
    from didp.game.design_file import IDENTITY_LABELS, MECHANICS_TITLES

    design = read_design(project)
    labels = {key: IDENTITY_LABELS[key] for key in ("idea", "setting_up", "core_loop")}
    labels |= MECHANICS_TITLES | {key: IDENTITY_LABELS[key] for key in ("win", "assumed")}
    rules = {
        ("", words(key)): Rule("", label, design.answers[key], key=key)
        for key, label in labels.items()
        if key in design.answers
    }
    for feature in _present_features(design):
        for key, text in rules_of(feature).items():
            rule = Rule(feature.title, key.capitalize(), text, key=key_in(feature, key))
            rules[feature.title, key] = rule
    rules = {place: rule for place, rule in rules.items() if words(rule.text) != words(DROPPED)}
    for example in present_examples(design):
        last, first = (example.feature.title, example.rule), (example.first.title, example.rule)
        if last != first and last in rules and example.first.title:
            rules.pop(first, None)
        home = next((place for place in (last, first, ("", example.rule)) if place in rules), last)
        alone = Rule(example.feature.title, example.rule.capitalize(), "")
        rules.setdefault(home, alone).examples.append(example.text)
    return list(rules.values())


def _present_features(design: Design) -> list[Feature]:
    return [feature for feature in design.features if not feature.name.endswith(REMOVED)]
