"""The small games of the skill's reference pages."""

from markdown_it import MarkdownIt

from support.node import ROOT

REFERENCE = ROOT / "skill" / "design-game" / "reference"
RECIPES = sorted(page.stem for page in REFERENCE.glob("recipe-*.md"))


def files_of(recipe):
    """Each block of code, under the path that heads it."""
    tokens = MarkdownIt().parse((REFERENCE / f"{recipe}.md").read_text(encoding="utf-8"))
    return {tokens[i - 2].content: t.content for i, t in enumerate(tokens) if t.type == "fence"}
