"""Read a spec or a plan."""

import re
from difflib import get_close_matches

from markdown_it.token import Token

from didp.core.document import FILE_PROOFS, PROOF_FIELDS, Document, Entry, Flaw, Heading, is_section
from didp.core.naming import digest
from didp.formats.markdown import CHECKBOX, Item, Section, labelled, outline, plain, tokens_of

_FIELDS = ("covers", *PROOF_FIELDS)
_ID = re.compile(r"([A-Za-z]{1,8}-?\d+(?:\.\d+)*[a-z]?)(?:[:.)]|\s+[-–—:])?(?:\s+|$)")
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_ESCAPE = re.compile(r"\\([_*\[\]<>#&])")


def parse_document(text: str) -> Document:
    tokens = tokens_of(text)
    top = outline(text, tokens).children
    # The title is the user's goal, and may well be called "Tasks page".
    titled = len(top) == 1 and bool(top[0].children) and top[0].level == 1
    sections = [section for branch in top for section in branch.walk()][1 if titled else 0 :]
    flaws: list[Flaw] = []
    acceptance = _entries(sections, "Acceptance", "A1", flaws)
    tasks = _entries(sections, "Tasks", "T1", flaws)
    proofs = [(entry.id, entry.fields) for entry in (*acceptance, *tasks)]
    headings = [Heading(section.name, section.line + 1, section.filled) for section in sections]
    return Document(digest([_wording(tokens), proofs]), headings, acceptance, tasks, flaws)


def _entries(sections: list[Section], title: str, example: str, flaws: list[Flaw]) -> list[Entry]:
    parts = {p.line: p for s in sections if is_section(s.name, title) for p in s.walk()}
    entries: dict[str, Entry] = {}

    def read(item: Item, owner: Entry | None, nested: bool) -> Entry | None:
        label, value = labelled(item.source)
        sentence = " ".join(plain(item.source).split())
        line = item.line + 1
        if owner and label in _FIELDS:
            _add_field(owner, label, value, item, flaws)
            return owner
        if (found := _ID.match(sentence)) and (not nested or _is_subtask(found[1], owner, item)):
            if found[1] in entries:
                cause = f"{found[1]} is also on line {entries[found[1]].line}"
                flaws.append(Flaw(line, cause, "Give each its own id."))
            owner = entries[found[1]] = Entry(found[1], sentence[found.end() :], line)
        elif not nested and sentence:
            cause = f"this item under {title} has no id"
            flaws.append(Flaw(line, cause, f"Start it with an id such as {example}."))
        elif close := get_close_matches(label, _FIELDS, n=1, cutoff=0.8):
            flaws.append(Flaw(line, f"unknown key `{label}`", f"Write `{close[0]}`."))
        for child in item.children:
            read(child, owner, nested=True)
        return owner

    latest = None
    for part in parts.values():
        for item in part.items:
            latest = read(item, latest, nested=False)
    return list(entries.values())


def _is_subtask(id: str, owner: Entry | None, item: Item) -> bool:
    """Tell `T2.1` under `T2` from a remark that starts with `UTF-8`."""
    has_fields = any(labelled(child.source)[0] in _FIELDS for child in item.children)
    return owner is None or id.startswith(owner.id) or has_fields


def _add_field(entry: Entry, name: str, source: str, item: Item, flaws: list[Flaw]) -> None:
    sources = [source] if source else [child.source for child in item.children]
    values = [value for each in sources for value in _values(name, each) if value]
    if not values:
        flaws.append(Flaw(item.line + 1, f"`{name}` of {entry.id} is empty", "Fill it in."))
    elif name == "check" and len(values) > len(sources):
        cause = f"the check of {entry.id} has more than one piece in backticks"
        flaws.append(Flaw(item.line + 1, cause, "Give each command its own `check:` line."))
    else:
        entry.fields.setdefault(name, []).extend(values)


def _values(name: str, source: str) -> list[str]:
    spans = [re.sub(r"\n[ \t]*", " ", found[2]).strip() for found in _CODE_SPAN.finditer(source)]
    # Not `plain`: the underscores of __init__.py and the stars of a command are no emphasis.
    bare = _ESCAPE.sub(r"\1", " ".join(source.split()))
    if name == "check":
        return spans or [bare]
    if name in FILE_PROOFS:
        paths = spans if len(spans) > bare.count(",") else bare.replace("`", "").split(",")
        paths = spans if spans and "(" in _CODE_SPAN.sub("", source) else paths
        return [path.strip().replace("\\", "/").removeprefix("./") for path in paths]
    if name == "covers":
        return [id.rstrip(".") for id in re.split(r"[,;\s]+", plain(source)) if id != "and"]
    return [" ".join(plain(source).split())]


def _wording(tokens: list[Token]) -> list[tuple[int, str]]:
    """Each block's depth and words. Wrapping, bullets, emphasis and ticks are left out."""
    blocks = []
    for index, token in enumerate(tokens):
        if token.type == "inline":
            said = " ".join("".join(map(_said, token.children or ())).split())
            box = CHECKBOX.match(said) if tokens[index - 2].type == "list_item_open" else None
            blocks.append((token.level, said[box.end() :] if box else said))
        elif token.type in ("fence", "code_block"):
            blocks.append((token.level, token.content))
        elif token.type == "html_block":
            blocks.append((token.level, " ".join(token.content.split())))
    return blocks


def _said(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return " "
    target = token.attrs.get("href") or token.attrs.get("src")
    return f"<{target}>{token.content}" if target else token.content
