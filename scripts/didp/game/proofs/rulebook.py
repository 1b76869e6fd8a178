"""`rulebook`: no earlier rule in PROJECT.md still says what this phase has changed.

Words cannot be proven, so it looks for two signs: a number that the code no longer has, and a
subject on which the feature has a rule of its own. `didp rule` settles either.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from didp.engine.model.claims import Finding
from didp.engine.proofs.context import ProofContext
from didp.engine.storage.loaded_round import LoadedRound
from didp.game import versions
from didp.game.cards.known import known_tables
from didp.game.cards.link import is_from_sheet
from didp.game.cards.vocabulary import heading_words
from didp.game.design import is_section_of
from didp.game.proofs.changes import RULES, agreed_rules, earlier_version, without_comments
from didp.game.proofs.shared import weak_evidence
from didp.game.rules import Rule, present_rules, sentences
from didp.game.runtimes.prover import EXAMPLES
from didp.system.problems import Problem
from didp.text.escaping import clip
from didp.text.naming import words

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_SPELLED = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS_OF = {word: str(number) for number, word in enumerate(_SPELLED.split())}
# Any rule might have these words, so they tell nothing about its subject.
_COMMON = (
    "the and for with not are has each may can cannot when what who how this that then from into "
    "const let export return rule action choice choose cost gain give get effect limit timing "
    "trigger reward result player turn game round end new use take"
)


@dataclass(frozen=True)
class _ChangedNumber:
    old: str
    subjects: set[str]


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    work = context.work
    earlier = None if context.claimed or work.ledger.hand_kept else earlier_version(work)
    if earlier is None:
        return []
    numbers = list(_changed_numbers(work, earlier))
    own = agreed_rules(work)
    findings = []
    for rule in present_rules(work.project):
        is_own = bool(rule.feature) and is_section_of(words(rule.feature), work.round.title)
        if not rule.key or is_own or rule.key in work.ledger.answers:
            continue
        subjects = _subjects_shared(rule, own, work.round.title)
        doubted = [s for s in sentences(rule.text) if _is_doubted(s, rule, numbers, subjects)]
        if doubted:
            findings.append(weak_evidence(context, _outdated(rule, doubted[0])))
    return findings


def _is_doubted(
    sentence: str, rule: Rule, numbers: list[_ChangedNumber], subjects: set[str]
) -> bool:
    said = {*_NUMBER.findall(sentence), *map(_DIGITS_OF.get, words(sentence).split())}
    about = _subjects(f"{sentence} {rule.label if rule.feature else ''}")
    if any(number.old in said and number.subjects & about for number in numbers):
        return True
    return bool(subjects & about)


def _subjects_shared(rule: Rule, own: dict[str, str], title: str) -> set[str]:
    """Return the subjects on which this rule and the feature's own are unlikely both to stand.

    A game has one rule for ties. Otherwise it takes the same key, or something that was assumed.
    """
    keys = [key for key in own if rule.key == "assumed" or key == words(rule.label)]
    ties = _subjects(" ".join([title, *own, *own.values()])) & {"tie"}
    return ties | (_subjects(" ".join(keys)) - _subjects("card point score"))


def _outdated(rule: Rule, sentence: str) -> Problem:
    message = f"an earlier rule may no longer be true: “{clip(sentence, 200)}”"
    fix = (
        "Save its whole present text with `didp rule KEY -`. `didp rule KEY --drop` takes it out, "
        "and `didp rule KEY --stands` says that it is still true. Then go on as before."
    )
    return Problem("rule_outdated", message, fix, detail=f"KEY is {rule.key}", next="didp rule")


def _subjects(text: str) -> set[str]:
    """Return the beginnings of its telling words, so that "coin" and "coins" are one."""
    telling = {word.removesuffix("s") for word in heading_words(text).split() if word.isalpha()}
    telling -= {word.removesuffix("s") for word in [*_COMMON.split(), *_DIGITS_OF]}
    is_tie = re.compile(r"tie(d|break.*)?").fullmatch
    return {"tie" if is_tie(word) else word[:4] for word in telling if len(word) > 2}


def _changed_numbers(work: LoadedRound, earlier: dict[str, bytes]) -> Iterator[_ChangedNumber]:
    """Yield each number that has changed in a line of the rules, or in a tab of named numbers."""
    present, title = versions.present(work), _subjects(work.round.title)
    for path in sorted(earlier.keys() & present.keys()):
        is_rules = path.startswith(work.place(RULES)) and not path.startswith(EXAMPLES)
        if not is_rules or is_from_sheet(path) or not versions.is_code(path):
            continue
        old, new = (_lines(version[path]) for version in (earlier, present))
        new_by_shape = {_NUMBER.sub("0", line): line for line in sorted(new - old)}
        for line in sorted(old - new):
            changed = new_by_shape.get(_NUMBER.sub("0", line), line)
            for was, now in zip(_NUMBER.findall(line), _NUMBER.findall(changed), strict=False):
                if was != now:
                    yield _ChangedNumber(was, title | _subjects(line))
    tables = known_tables(present.get)
    for key, table in known_tables(earlier.get).items():
        if table.role == "numbers" and key in tables:
            for name, value in table.rows[0].items():
                if tables[key].rows[0].get(name) != value:
                    yield _ChangedNumber(str(value), _subjects(name))


def _lines(code: bytes) -> set[str]:
    return {line.strip() for line in without_comments(code).splitlines()}
