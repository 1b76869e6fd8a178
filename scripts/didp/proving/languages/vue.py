"""Vue's single-file components: TypeScript in the scripts, and a template around them."""

from collections.abc import Iterator

from didp.proving.languages.javascript import JavaScript
from didp.proving.languages.language import Replacement
from didp.proving.languages.syntax import Node, blanked, edited, kind_of, parse, replacing


class Vue(JavaScript):
    def code_of(self, text: str) -> str:
        parts = parse(text, "html").find_all(kind="raw_text")
        scripts = [part for part in parts if kind_of(part.parent()) == "script_element"]
        return edited(blanked(text), [replacing(script, script.text()) for script in scripts])

    def markup_mutants(self, text: str) -> Iterator[tuple[Node, Replacement]]:
        root = parse(text, "html")
        for words in root.find_all(kind="text"):
            if words.text().count("{{") == words.text().count("}}"):
                yield words, Replacement("XX")
        for binding in root.find_all(kind="attribute", regex=r"^(:|@|v-(bind|on|model|show|text))"):
            yield binding, Replacement("", "(left out)")
