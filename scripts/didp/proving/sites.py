"""Find the statements that a change has touched in one file."""

from bisect import bisect_left
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property

from didp.proving.languages.syntax import Edit, Node, inserting, line_of, lines_of, start_of
from didp.proving.source import Source
from didp.text.naming import digest


@dataclass(eq=False)
class Site:
    """A changed statement, or a changed declaration of constants."""

    source: Source
    node: Node
    function: Node | None  # None: it runs when the file is loaded, if at all
    can_be_probed: bool = True
    line: int = 0  # the first that has changed; 0 if only its function has
    parts: list[Node] = field(default_factory=list)  # its nodes on changed lines

    @cached_property
    def mark(self) -> str:
        return "s" + digest([self.source.path, start_of(self.node), self.node.kind()])

    @property
    def shown_line(self) -> int:
        return self.line or line_of(self.node)


class ChangedCode:
    """Compares lines of code, so comments and empty lines are no change."""

    def __init__(self, old: Source | None, new: Source) -> None:
        self.source, self._old = new, old
        self.touches_functions = False
        self._sites: dict[tuple[int, str], Site] = {}
        self.lines: list[int] = []  # that are new or reworded
        self._removals: list[tuple[int, list[int]]] = []  # the line before each, and the old lines
        self._compare(old.code_lines if old else {}, new.code_lines)
        self._touched = sorted([*self.lines, *(line for line, _ in self._removals)])
        self._visit(new.root)

    @property
    def sites(self) -> list[Site]:
        return list(self._sites.values())

    @property
    def is_empty(self) -> bool:
        return not self._touched

    def undoing_removals(self) -> list[Edit]:
        """An import stays out, since it may name what is gone, and then nothing would load."""
        if self._old is None:
            return []
        inert = filter(self._old.language.is_inert, self._old.root.named_children())
        imports = {line for node in inert for line in lines_of(node)}
        old, new = self._old.text.split("\n"), self.source.text.split("\n")
        edits = []
        for after, lines in self._removals:
            if not imports.issuperset(lines):
                place = min(sum(len(line) + 1 for line in new[:after]), len(self.source.text))
                edits.append(inserting(place, "\n".join(["", *old[lines[0] - 1 : lines[-1]], ""])))
        return edits

    def _compare(self, old: dict[int, str], new: dict[int, str]) -> None:
        old_numbers, new_numbers = list(old), list(new)
        matcher = SequenceMatcher(None, list(old.values()), list(new.values()), autojunk=False)
        for step, old_start, old_end, start, end in matcher.get_opcodes():
            if step == "delete":
                after = new_numbers[start - 1] if start else 0
                self._removals.append((after, old_numbers[old_start:old_end]))
            elif step != "equal":
                self.lines += new_numbers[start:end]

    def _visit(self, root: Node) -> None:
        language = self.source.language
        waiting: list[tuple[Node, Site | None, Node | None]] = [(root, None, None)]
        while waiting:
            node, site, function = waiting.pop()
            if _first_in(self._touched, lines_of(node)) is None or language.is_inert(node):
                continue
            if language.is_statement(node) or language.is_bare_body(node):
                can_be_probed = function is not None or not language.is_compiled
                site = self._site_at(node, function, can_be_probed)
            elif function is None and node.kind() in language.constants:
                site = self._site_at(node, None, can_be_probed=False)
            if defined := language.function_defined_by(node):
                function, site = defined, self._entrance(defined, lines_of(node))
            if site and (line := _first_in(self.lines, lines_of(node))):
                self._note(site, node, line)
            waiting += [(child, site, function) for child in reversed(node.named_children())]

    def _entrance(self, function: Node, lines: range) -> Site | None:
        """A function's first statement stands for its signature, and for what was taken out."""
        statements = self.source.language.statements(function.field("body"))
        has_lost_code = any(self._is_removal_in(lines, after, old) for after, old in self._removals)
        self.touches_functions |= has_lost_code or _first_in(self.lines, lines) is not None
        if not statements:
            return None
        site = self._site_at(statements[0], function, can_be_probed=True)
        if has_lost_code:
            self._keep(site)
        return site

    def _is_removal_in(self, function: range, after: int, old_lines: list[int]) -> bool:
        if after != function[-1] or self._old is None:
            return after in function
        # With no closing brace, only the depth tells whether the removed lines were its last.
        first_removed, signature = self._old.code_lines[old_lines[0]], self.source.code_lines
        is_deeper = _depth(first_removed) > _depth(signature.get(function[0], ""))
        return self.source.language.indentation_matters and is_deeper

    def _site_at(self, node: Node, function: Node | None, can_be_probed: bool) -> Site:
        known = self._sites.get((start_of(node), node.kind()))
        return known or Site(self.source, node, function, can_be_probed)

    def _note(self, site: Site, node: Node, line: int) -> None:
        """A statement has changed if one of its own words stands on a changed line."""
        site.parts.append(node)
        if _has_words_on(node, self.lines):
            self._keep(site)
            if line in lines_of(site.node):
                site.line = site.line or line

    def _keep(self, site: Site) -> None:
        self._sites[start_of(site.node), site.node.kind()] = site


def _has_words_on(node: Node, lines: list[int]) -> bool:
    """A keyword or an operator counts, and a bracket does not."""
    leaves = [node] if node.is_leaf() else [n for n in node.children() if not n.is_named()]
    words = (leaf for leaf in leaves if leaf.text().strip("(){}[];:,"))
    return any(_first_in(lines, lines_of(word)) is not None for word in words)


def _first_in(numbers: list[int], span: range) -> int | None:
    index = bisect_left(numbers, span.start)
    return numbers[index] if index < len(numbers) and numbers[index] in span else None


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
