"""Parse a file with ast-grep, and replace parts of it."""

from ast_grep_py import SgNode, SgRoot

Edit = tuple[SgNode, str]  # a part of a file, and the text that takes its place

_LANGUAGES = {"py": "python", "js": "javascript", "ts": "typescript", "go": "go", "rs": "rust"}


def parse(path: str, text: str) -> SgNode:
    return SgRoot(text, _LANGUAGES[path.rpartition(".")[2]]).root()


def start(node: SgNode) -> int:
    return node.range().start.index


def end(node: SgNode) -> int:
    return node.range().end.index


def holds_line(node: SgNode, line: int) -> bool:
    """Lines count from 1, as in a compiler's message."""
    return node.range().start.line < line <= node.range().end.line + 1


def parts(node: SgNode) -> list[SgNode]:
    """The children of a node, without punctuation and comments."""
    return [
        child for child in node.children() if child.is_named() and "comment" not in child.kind()
    ]


def edited(text: str, edits: list[Edit]) -> str:
    """The text with the edits made. One that lies within another is dropped."""
    pieces, position = [], 0
    for node, replacement in sorted(edits, key=lambda edit: (start(edit[0]), -end(edit[0]))):
        if start(node) >= position:
            pieces += [text[position : start(node)], replacement]
            position = end(node)
    return "".join([*pieces, text[position:]])
