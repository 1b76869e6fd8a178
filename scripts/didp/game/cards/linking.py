"""Work out which tabs a game follows once a file is linked or unlinked, and as what."""

from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path

from didp.game.cards import vocabulary
from didp.game.cards.cells import Tab, key_of
from didp.game.cards.formats.tabs import read_tabs
from didp.game.cards.link import MAIN_KEY, Link, LinkedTab, Role, place_of
from didp.game.cards.mistakes import Mistake, all_quoted, quoted
from didp.game.cards.roles import (
    has_name_heading,
    holds_a_table,
    is_discarded,
    role_of,
    sums_up_other_tabs,
)
from didp.game.cards.side_tables import has_side_tables
from didp.game.cards.vocabulary import camel_case, is_called
from didp.game.cards.workbook import HOW_TO_LEAVE_OUT, find_tab, mistakes_in, read_table
from didp.system.problems import refusal
from didp.text.naming import words

_HOW_TO_LINK = "`--tab NAME` links a tab all the same."


@dataclass(frozen=True)
class Choices:
    """What the user says about the tabs. Without `tabs`, it is about all of a file's."""

    tabs: list[str] = field(default_factory=list)
    role: Role | None = None
    encoding: str | None = None
    text_columns: list[str] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)

    def covers(self, linked: LinkedTab) -> bool:
        names = {key_of(linked.tab or ""), key_of(linked.name)}
        return not self.tabs or not names.isdisjoint(map(key_of, self.tabs))

    @property
    def as_arguments(self) -> list[str]:
        given = [("--tab", tab) for tab in self.tabs]
        given += [("--as", self.role or ""), ("--encoding", self.encoding or "")]
        given += [("--text", column) for column in self.text_columns]
        given += [("--heading", f"{old}={new}") for old, new in self.headings.items()]
        return [word for flag, value in given if value for word in (flag, value)]

    def applied_to(self, linked: LinkedTab) -> LinkedTab:
        linked = replace(linked, encoding=self.encoding or linked.encoding)
        if not self.covers(linked):
            return linked
        role = self.role or linked.role
        return replace(
            linked,
            role=role,
            key="" if linked.is_main and role != "deck" else linked.key,
            text_columns=sorted({*linked.text_columns, *map(key_of, self.text_columns)}),
            headings=linked.headings | self.headings,
        )


def with_file(
    root: Path, link: Link, path: str, choices: Choices
) -> tuple[Link, dict[tuple[str, str], str], list[str]]:
    """Return the link with this file's tabs in it, why each other tab is not, and the doubts."""
    earlier = [linked for linked in link.tabs if linked.path == path]
    encoding = choices.encoding or next((linked.encoding for linked in earlier), None)
    with mistakes_in(path):
        tabs = read_tabs(place_of(root, path), encoding)
        found = _found_again(root, link, path, tabs)
        kept = [choices.applied_to(each) if each.path == path else each for each in found]
        own = [linked for linked in kept if linked.path == path]
        wanted = [find_tab(tabs, title) for title in choices.tabs] or tabs
        filled = [tab for tab in tabs if tab.rows or tab.mistake]
        new, unread, aside = [], {}, {}
        for tab in tabs:
            is_linked = any(linked.tab == tab.title for linked in own)
            if tab not in wanted or is_linked or not (tab in filled or choices.tabs):
                continue
            name = _name_of(tab, path, is_alone=len(filled) == 1)
            role = role_of(tab, name, is_alone=len(filled) == 1)
            linked = LinkedTab(path, tab.title, name, "", role or "things", encoding)
            linked = choices.applied_to(linked)
            reason = None if choices.tabs or len(filled) == 1 else _why_not(root, tab, linked, role)
            if reason:
                unread[path, tab.title or ""] = reason
            else:
                new.append((linked, role or choices.role))
                aside[tab.title] = None if choices.tabs else _why_set_aside(tab, linked, role)
        # A tab is set aside only in favour of another.
        if own or not all(aside.values()):
            unread |= {(path, title or ""): why for title, why in aside.items() if why}
            new = [(linked, role) for linked, role in new if not aside[linked.tab]]
        if not own and not new:
            fix = "Put a row of headings, such as Name and Count, above the cards, and save it."
            raise Mistake(" ".join(["no tab holds a table", *unread.values()]).rstrip("."), fix)
    # A tab that says nothing about itself is a deck, unless the file has others that are.
    has_deck = any(linked.role == "deck" for linked in [*own, *(each for each, _ in new)])
    added = [each if role or has_deck else replace(each, role="deck") for each, role in new]
    is_guessed = not choices.role and len(own) + len(added) > 1
    return Link(_with_keys([*kept, *added])), unread, _doubts(added) if is_guessed else []


def with_choices(root: Path, link: Link, choices: Choices) -> Link:
    """Apply choices that name no file. A tab that is not linked is looked for in the first one."""
    if choices.role and not choices.tabs:
        message = f"`--as {choices.role}` does not say which tab it means."
        raise refusal("no_sheet", message, "Name the file, or add `--tab NAME`.", "didp cards")
    if sum(map(choices.covers, link.tabs)) < len(choices.tabs):
        return with_file(root, link, link.paths[0], choices)[0]
    return Link(_with_keys([choices.applied_to(linked) for linked in link.tabs]))


def without(link: Link, path: str | None, choices: Choices) -> Link:
    kept = [each for each in link.tabs if path not in (None, each.path) or not choices.covers(each)]
    if kept == link.tabs:
        message = f"{quoted(', '.join(choices.tabs) or path or '')} is not linked."
        raise refusal("no_sheet", message, "`didp cards` lists what is.", "didp cards")
    return Link(kept)


def _found_again(root: Path, link: Link, path: str, tabs: list[Tab]) -> list[LinkedTab]:
    """Return the link's tabs. One whose file has moved here, or that was renamed, keeps its key."""
    titles = [tab.title for tab in tabs if tab.rows or tab.mistake]
    by_key = {key_of(title or ""): title for title in titles}
    taken = {each.tab for each in link.tabs if each.path == path}
    found = []
    for linked in link.tabs:
        if linked.path != path and place_of(root, linked.path).is_file():
            found.append(linked)
            continue
        siblings = [each for each in link.tabs if each.path == linked.path]
        lost = [each for each in siblings if key_of(each.tab or "") not in by_key]
        free = [title for title in titles if title not in taken | {s.tab for s in siblings}]
        is_moved = linked.path != path
        is_same_file = not is_moved or _is_moved_here(link, linked, path)
        if linked.tab is None and is_same_file:
            title = find_tab(tabs, None).title
        elif linked.tab and linked not in lost and not (is_moved and linked.tab in taken):
            title = by_key[key_of(linked.tab)]
        elif len(lost) == len(free) == 1 and is_same_file:
            title = free[0]
        else:
            found += [linked] if is_moved else []
            continue
        is_renamed = linked.tab is not None and linked.name == linked.tab
        name = (title if is_renamed else linked.name) or title or Path(path).stem
        found.append(replace(linked, path=path, tab=title, name=name))
    return found


def _is_moved_here(link: Link, lost: LinkedTab, path: str) -> bool:
    """A missing file is taken to be this one if it is the only file, or has the same name."""
    return path not in link.paths and (
        len(link.paths) == 1 or Path(lost.path).stem == Path(path).stem
    )


def _name_of(tab: Tab, path: str, *, is_alone: bool) -> str:
    if tab.title is None or (is_alone and vocabulary.UNNAMED_TAB.fullmatch(words(tab.title))):
        return Path(path).stem
    return tab.title


def _why_not(root: Path, tab: Tab, linked: LinkedTab, role: Role | None) -> str | None:
    """A workbook has tabs for notes and sums too. A mistake in those must not stop the game."""
    if tab.is_hidden:
        return f"hidden. {_HOW_TO_LINK}"
    if vocabulary.heading_words(linked.name).partition(" ")[0] in vocabulary.NOTE_TABS:
        return f"taken for notes. {_HOW_TO_LINK}"
    if not tab.mistake and not holds_a_table(tab):
        return f"no table found. {_HOW_TO_LINK}"
    if role is None or _is_called_workings(linked):
        try:
            read_table(root, tab, linked)
        except Mistake as mistake:
            mistake.tab = None  # the note names it
            return ", ".join([*mistake.place, f"{mistake.cause}."])
    return None


def _is_called_workings(linked: LinkedTab) -> bool:
    is_called_deck = is_called(linked.name, vocabulary.DECK_TABS)
    is_list = linked.role in ("deck", "things") and not is_called_deck
    return is_list and is_called(linked.name, vocabulary.WORKING_TABS)


def _why_set_aside(tab: Tab, linked: LinkedTab, role: Role | None) -> str | None:
    """Return why a sound table seems to be the designer's workings, and no part of the game."""
    if is_discarded(linked.name):
        return f"taken for discarded cards. {_HOW_TO_LINK}"
    if linked.role == "numbers" or words(linked.name) in vocabulary.DECK_TABS:
        return None
    if sums_up_other_tabs(tab):
        return f"mostly formulas that sum up other tabs. {_HOW_TO_LINK}"
    if _is_called_workings(linked) and not has_name_heading(tab):
        return f"taken for analysis or a tool's settings. {_HOW_TO_LINK}"
    if role is None and has_side_tables(tab.rows):
        return f"several tables side by side, with no names. {_HOW_TO_LINK}"
    return None


def _doubts(added: list[LinkedTab]) -> list[str]:
    """Name the tabs that become cards although their names do not say so."""
    guessed = [
        linked.name
        for linked in added
        if (linked.role == "deck" and words(linked.name) not in vocabulary.DECK_TABS)
        or (linked.role == "things" and not is_called(linked.name, vocabulary.THING_TABS))
    ]
    if not guessed:
        return []
    return [
        f"It is a guess that the game has a card for each row of {all_quoted(guessed, 20)}. "
        f"`--tab NAME --as ROLE` corrects a tab's role. {HOW_TO_LEAVE_OUT}"
    ]


def _with_keys(tabs: list[LinkedTab]) -> list[LinkedTab]:
    """Give each new tab a name and a key of its own. The first deck becomes the main one."""
    new_decks = [linked for linked in tabs if not linked.key and linked.role == "deck"]
    called_cards = [each for each in new_decks if words(each.name) in vocabulary.DECK_TABS]
    main = (
        None if any(each.is_main for each in tabs) else next(iter(called_cards + new_decks), None)
    )
    keys = {MAIN_KEY, *(linked.key for linked in tabs)}
    names = {key_of(linked.name) for linked in tabs if linked.key}
    keyed = []
    for linked in tabs:
        if not linked.key:
            name = _unused(linked.name, " {}", names)
            key = MAIN_KEY if linked is main else _unused(camel_case(name), "{}", keys)
            names.add(key_of(name))
            keys.add(key_of(key))
            linked = replace(linked, name=name, key=key)
        keyed.append(linked)
    return keyed


def _unused(wanted: str, suffix: str, taken: set[str]) -> str:
    lowered = set(map(key_of, taken))
    candidates = chain([wanted], (wanted + suffix.format(number) for number in count(2)))
    return next(each for each in candidates if key_of(each) not in lowered)
