"""Markdown as markdown-it's tokens. A text that hides a part of itself is refused."""

import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from didp.text.decoding import FormatError, refuse_conflict_markers

MAX_NESTING = 40  # a list and its item are two levels
MAX_PARAGRAPH = 300_000  # characters: the longest note that a command takes, escaped
LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_VERBATIM = re.compile(r"<(?:!--|(pre|script|style|textarea)(?=[\s>]|$))", re.IGNORECASE)
_TOO_MANY_BRACKETS = re.compile(r"(?:!?\[)+(?=(?:[^\[\]]*\[){4})")
_MARKUP = re.compile(r"[\\`*_\[<&\n]")
# A line's indent and marker, which may have odd spaces, odd bullets or no space after them.
_LINE_START = re.compile(r"^[^\S\n]*(?:(?:[-*+•◦▪]|#+|\d{1,9}[.)])[^\S\n]*)?", re.MULTILINE)
_ODD_SPACE = re.compile(r"[^\S\t]")
_BULLETS = str.maketrans("•◦▪", "---")
_NEEDS_SPACE = re.compile(r"[-*+]\[[ xX]\]|##+[^\W\d]|[•◦▪]")


def tokens_of(text: str) -> list[Token]:
    refuse_conflict_markers(text)
    return _parser().parse(_LINE_START.sub(_straightened, text))


@lru_cache(maxsize=64)  # readers ask several things of one piece
def inline_tokens(source: str) -> list[Token]:
    if not _MARKUP.search(source):
        return [Token("text", "", 0, content=source)]
    return _parser().parseInline(source)[0].children or []


def _straightened(start: re.Match[str]) -> str:
    marker = start[0].strip()
    at = start.end() - len(marker)
    cramped = start[0].endswith(marker) and _NEEDS_SPACE.match(start.string, at)
    straight = _ODD_SPACE.sub(" ", start[0]).translate(_BULLETS)
    return f"{straight} " if marker and cramped else straight


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).enable("table")
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _html_block, {"alt": interrupts})
    parser.inline.ruler.at("html_inline", _html_inline)
    parser.inline.ruler.before("link", "brackets", _open_brackets)
    parser.core.ruler.after("block", "refuse", _refuse_bad_blocks)
    return parser


def _html_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A tag such as <details> takes its own line, and not the list that follows it."""
    verbatim = _VERBATIM.match(state.src, state.bMarks[line] + state.tShift[line])
    return html_block(state, line, end if verbatim else line + 1, silent)


def _html_inline(state: StateInline, silent: bool) -> bool:
    """Only breaks and comments are markup: the `<T>` of `List<T>` is text."""
    end = 0
    if found := LINE_BREAK.match(state.src, state.pos):
        end = found.end()
    elif state.src.startswith("<!--", state.pos):
        # Stopping at the next opening keeps a run of them linear.
        following = state.src.find("<!--", state.pos + 4, state.posMax)
        close = state.src.find("-->", state.pos + 2, following if following > 0 else state.posMax)
        end = close + 3 if close > 0 else 0
    if end:
        if not silent:
            state.push("html_inline", "", 0).content = state.src[state.pos : end]
        state.pos = end
    return bool(end)


def _open_brackets(state: StateInline, silent: bool) -> bool:
    """No real link nests five brackets, and trying each of them as a link is slow."""
    if silent and state.level > 4:  # give up on this link, as the library does at its own limit
        state.pos = state.posMax
        return True
    if found := _TOO_MANY_BRACKETS.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _refuse_bad_blocks(state: StateCore) -> None:
    for token in state.tokens:
        first, last = token.map or (0, 0)
        if token.level > MAX_NESTING:
            raise FormatError("too_deep", first + 1, "lists are nested too deeply", "Flatten them.")
        if token.type == "inline" and len(token.content) > MAX_PARAGRAPH:
            cause = f"this paragraph is longer than the limit of {MAX_PARAGRAPH:,} characters"
            raise FormatError("too_large", first + 1, cause, "Split it with blank lines.")
        if token.type == "fence" and _is_open_fence(token, last - first):
            cause = "this code fence is never closed, so it hides what follows"
            raise FormatError("unclosed_fence", first + 1, cause, "Close the fence.")
        if token.type == "html_block" and (ending := _missing_ending(token.content)):
            cause = "this comment or tag is never closed, so it hides what follows"
            raise FormatError("unclosed_comment", first + 1, cause, f"Close it with `{ending}`.")


def _is_open_fence(fence: Token, lines: int) -> bool:
    """It runs to the end of the text, or contains the opening of the next fence."""
    inside = fence.content.removesuffix("\n").split("\n") if fence.content else []
    return lines < len(inside) + 2 or any(
        line.startswith(fence.markup) and line[len(fence.markup) :].strip().isalnum()
        for line in inside
    )


def _missing_ending(block: str) -> str | None:
    opening = _VERBATIM.match(block.lstrip())
    if not opening:
        return None
    ending = f"</{opening[1].lower()}>" if opening[1] else "-->"
    inside, closed, _ = block.lower().partition(ending)
    return None if closed and (opening[1] or inside.count("<!--") < 2) else ending
