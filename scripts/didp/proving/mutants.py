"""The bugs that can be planted in changed code."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from didp.proving.languages.language import Replacement
from didp.proving.languages.syntax import Node, end_of, kind_of, line_of, start_of
from didp.proving.sites import ChangedCode, Site
from didp.proving.verdict import Mutant
from didp.text.escaping import clip

_OTHER_OPERATOR = {
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "//": "*",
    "%": "*",
    "+=": "-=",
    "-=": "+=",
    "*=": "+=",
    "|": "&",
    "&": "|",
    "<<": ">>",
    ">>": "<<",
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
    "is": "is not",
    "is not": "is",
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "in": "not in",
    "not in": "in",
    "and": "or",
    "or": "and",
    "&&": "||",
    "||": "&&",
}
# Logging is not worth a test, and a file's own entrance cannot be spoiled without running it.
_DULL = re.compile(
    r"""(?ix) (\w+\.)? _?(console|s?log|logger|logging|tracing) (\.|::) \w+!?\(
    | (debug|trace|info|warn)! | if\W+(__name__|TYPE_CHECKING|require\.main)"""
)
_FILLED = {"[]": "[0]", "{}": "{0: 0}", "()": "(0,)"}
_EFFECT = re.compile(r"(await |raise |throw |\*)|\w+(\.|\(|!\(|\[|::)")
_WORD = re.compile(r"(?<![%\\{$&\w])[^\W\d]\w*")  # no placeholder, escape or entity
_LONGEST_SHOWN = 100


class Bug(NamedTuple):
    site: Site
    node: Node
    replacement: Replacement
    # It is likely to make the code crash, which even a test that looks at nothing would notice.
    is_crude: bool = False
    is_result: bool = False  # it changes what a function returns

    @property
    def is_in_an_effect(self) -> bool:
        """Its statement's work outlasts the function: it is a call, or a store in an object."""
        code, language = self.site.node.text(), self.site.source.language
        return not language.result_of(self.site.node) and bool(_EFFECT.match(code))

    def as_mutant(self) -> Mutant:
        """Shown with the rest of its line, unless that is long or the bug takes several."""
        text, start, end = self.site.source.text, start_of(self.node), end_of(self.node)
        was, now = self.node.text(), self.replacement.shown or self.replacement.code
        before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
        if "\n" not in was and len(f"{before}{was}{after}".strip()) <= _LONGEST_SHOWN:
            was, now = f"{before}{was}{after}", f"{before}{now}{after}"
        return Mutant(self.site.source.path, line_of(self.node), clip(was, 160), clip(now, 160))


def bugs_in(site: Site) -> list[Bug]:
    """The most telling first: a wrong result, a step left out, a wrong part."""
    if _DULL.match(site.node.text()):
        return []
    bugs = list(_in_statement(site)) if site.line else []
    bugs += [bug for node in site.parts for bug in _in_part(site, node)]
    if site.line and all(bug.is_crude for bug in bugs):
        bugs += _in_assignment(site)
    return bugs


def bugs_outside_statements(code: ChangedCode) -> Iterator[Bug]:
    """Those in a template, and in the fields of a record."""
    source = code.source
    in_markup = source.language.markup_mutants(source.text)
    for found, is_crude in ((in_markup, False), (source.language.field_mutants(source.root), True)):
        for node, replacement in found:
            if line_of(node) in code.lines:
                yield Bug(
                    Site(source, node, None, can_be_probed=False), node, replacement, is_crude
                )


def spread(bugs: Iterable[Bug]) -> list[Bug]:
    """In an order that takes one from each file and each statement before a second from any."""
    by_file: dict[str, dict[Site, list[Bug]]] = {}
    for bug in bugs:
        by_file.setdefault(bug.site.source.path, {}).setdefault(bug.site, []).append(bug)
    return _in_turn([_in_turn(_evenly(list(sites.values()))) for sites in by_file.values()])


def _evenly(groups: list[list[Bug]]) -> list[list[Bug]]:
    """The last comes first, and any number from the start is spread over all of them."""
    if len(groups) < 2:
        return groups
    return _evenly(groups[-1::-2][::-1]) + _evenly(groups[-2::-2][::-1])


def _in_turn(groups: list[list[Bug]]) -> list[Bug]:
    return [bug for bug in chain.from_iterable(zip_longest(*groups)) if bug]


def _in_statement(site: Site) -> Iterator[Bug]:
    language, statement = site.source.language, site.node
    result = language.result_of(statement)
    for node, replacement in language.wrong_results(result, site.function) if result else ():
        yield Bug(site, node, replacement, is_result=True)
    if site.function is None or language.is_bare_body(statement):
        return
    step = statement.child(0) if statement.kind() == "expression_statement" else statement
    if step and step.kind() in ("await", "await_expression"):
        step = step.named_children()[0]
    gives_nothing = kind_of(step) in language.returns and not result
    if gives_nothing or kind_of(step) in (*language.exits, *language.calls):
        is_setting_up = statement.text().startswith("super")
        replacement = Replacement(language.left_out(statement), "(left out)")
        yield Bug(site, statement, replacement, is_crude=is_setting_up)
    elif kind_of(step) in language.assignments:
        yield Bug(site, statement, Replacement(language.left_out(statement), "(left out)"), True)


def _in_assignment(site: Site) -> Iterator[Bug]:
    language = site.source.language
    value = language.assigned_by(site.node)
    if value is None or language.is_inert(value):
        return
    if filled := _FILLED.get(value.text()):
        yield Bug(site, value, Replacement(filled))
    elif site.function or value.kind() in language.calls:  # elsewhere it only passes names on
        for node, replacement in language.wrong_results(value, None):
            yield Bug(site, node, replacement)


def _in_part(site: Site, node: Node) -> Iterator[Bug]:
    language, kind, text = site.source.language, node.kind(), node.text()
    if kind in language.branches and (condition := node.field("condition")):
        if any(start_of(condition) <= start_of(part) < end_of(condition) for part in site.parts):
            has_brackets = condition.kind() == "parenthesized_expression"
            for value in (language.false, language.true):
                code = f"({value})" if has_brackets else value
                yield Bug(site, condition, Replacement(code), is_crude=True)
    elif kind in language.operations:
        yield from _other_operators(site, node)
    elif kind in language.numbers and (found := re.match(r"(0|[1-9][\d_]*)(?![xXbBoO\d])", text)):
        code = f"{int(found[1].replace('_', '')) + 1}{text[found.end() :]}"
        yield Bug(site, node, Replacement(code), _steers(site, node))
    elif text in (language.true, language.false) and kind in ("true", "false", "boolean_literal"):
        code = language.false if text == language.true else language.true
        yield Bug(site, node, Replacement(code), _steers(site, node))
    elif kind in language.texts and text.strip():
        code = _WORD.sub("XX", text) if _WORD.search(text) else f"XX{text}"
        yield Bug(site, node, Replacement(code), _steers(site, node, is_text=True))


def _other_operators(site: Site, operation: Node) -> Iterator[Bug]:
    language, children = site.source.language, operation.children()
    has_a_number = any(child.kind() in language.numbers for child in children)
    for operator in children:
        if not operator.is_named() and (other := _OTHER_OPERATOR.get(operator.text())):
            if other == "not in" and not language.indentation_matters:
                continue
            is_fragile = operator.text() in language.fragile_operators and not has_a_number
            start, end = (
                place - start_of(operation) for place in (start_of(operator), end_of(operator))
            )
            code = operation.text()[:start] + other + operation.text()[end:]
            is_crude = is_fragile or other in ("and", "or", "&&", "||") or _steers(site, operation)
            yield Bug(site, operation, Replacement(code), is_crude)


def _steers(site: Site, node: Node, *, is_text: bool = False) -> bool:
    """It chooses a branch or an element. A text that is passed on may name a key or a file."""
    language = site.source.language
    while (parent := node.parent()) and node.range() != site.node.range():
        condition = parent.field("condition")
        if parent.kind() in language.subscripts or (
            condition and condition.range() == node.range()
        ):
            return True
        if is_text and parent.kind() in (*language.calls, *language.exits, "pair"):
            return True
        node = parent
    return False
