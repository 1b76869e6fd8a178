"""Read all the tabs of a link, from however many files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from didp.game.cards.cells import Tab, key_of
from didp.game.cards.formats.tabs import read_tabs
from didp.game.cards.known import Known
from didp.game.cards.link import Link, LinkedTab, place_of
from didp.game.cards.mistakes import Mistake, all_quoted, quoted
from didp.game.cards.numbers import read_numbers
from didp.game.cards.pictures import MOST_MB_IN_ALL, Picture, picture_folders
from didp.game.cards.rows import Reading, read_rows
from didp.game.cards.table import Table
from didp.system.problems import refusal


@dataclass(frozen=True)
class Workbook:
    tables: list[Table] = field(default_factory=list)
    unread: dict[tuple[str, str], str] = field(default_factory=dict)  # why, by path and tab

    @property
    def main(self) -> Table | None:
        return next((table for table in self.tables if table.linked.is_main), None)

    @property
    def pictures(self) -> list[Picture]:
        return list(dict.fromkeys(each for table in self.tables for each in table.pictures))

    @property
    def notes(self) -> list[str]:
        prefix = "{}: " if len(self.tables) > 1 else ""
        own = [prefix.format(table.name) + note for table in self.tables for note in table.notes]
        return [*self.notes_on_unread, *own]

    @property
    def notes_on_unread(self) -> list[str]:
        tabs_by_reason: dict[str, list[str]] = {}
        for (_, title), reason in self.unread.items():
            tabs_by_reason.setdefault(reason, []).append(title)
        return [
            f"Left out the {'tabs' if titles[1:] else 'tab'} {all_quoted(titles)}: {reason}"
            for reason, titles in tabs_by_reason.items()
        ]


@contextmanager
def mistakes_in(path: str) -> Iterator[None]:
    """Turn a mistake into a refusal that names the file."""
    try:
        yield
    except Mistake as mistake:
        raise mistake.refusal(Path(path).name) from None


def read_workbook(
    root: Path, link: Link, known: Mapping[str, Known], *, is_for_paper: bool = False
) -> Workbook:
    """`known` has what the game counts on, by the key of each table."""
    workbook = Workbook()
    for path in link.paths:
        own = [linked for linked in link.tabs if linked.path == path]
        with mistakes_in(path):
            tabs = read_tabs(place_of(root, path), own[0].encoding)
            used = [find_tab(tabs, linked.tab) for linked in own]
            for linked, tab in zip(own, used, strict=True):
                table = read_table(root, tab, linked, known.get(linked.key), is_for_paper)
                workbook.tables.append(table)
        for tab in tabs:
            if tab not in used and (tab.rows or tab.mistake):
                workbook.unread[path, tab.title or ""] = "not linked. `--tab NAME` links a tab."
    if sum(picture.size for picture in workbook.pictures) > MOST_MB_IN_ALL << 20:
        message = f"The sheet's pictures take more than {MOST_MB_IN_ALL} MB together."
        fix = "Save smaller pictures: 750 dots across is enough."
        raise refusal("too_large", message, fix, "didp cards")
    return workbook


def find_tab(tabs: list[Tab], title: str | None) -> Tab:
    """Without a title, return the first tab that has a column Name."""
    if title is None:
        named = (tab for tab in tabs if not tab.is_hidden and _has_heading_name(tab))
        return next(named, tabs[0])
    for tab in tabs:
        if tab.title is None or key_of(tab.title) == key_of(title):
            return tab
    titles = all_quoted([tab.title or "" for tab in tabs])
    fix = "Put that name back, or link the tabs as they are now with `didp cards FILE`."
    raise Mistake(f"it has no tab {quoted(title)}, only {titles}", fix)


def _has_heading_name(tab: Tab) -> bool:
    return any(key_of(cell.text) == "name" for row in tab.rows for cell in row.cells)


def read_table(
    root: Path, tab: Tab, linked: LinkedTab, known: Known | None = None, is_for_paper: bool = False
) -> Table:
    place = place_of(root, linked.path)
    name = linked.name or tab.title or place.stem
    reading = Reading(linked, name, picture_folders(place, root), known or Known(), is_for_paper)
    try:
        if tab.mistake:
            raise tab.mistake
        table = read_numbers(tab, reading) if linked.role == "numbers" else read_rows(tab, reading)
    except Mistake as mistake:
        mistake.tab = tab.title
        raise
    table.notes[:0] = tab.notes
    return table
