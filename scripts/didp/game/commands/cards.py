"""Link the spreadsheet of cards, which the game then follows. Without a file, read it again."""

import codecs
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from didp.call import Call
from didp.engine.session import changing
from didp.game.cards.follow import bring_in
from didp.game.cards.generate import require_room
from didp.game.cards.grid import key_of
from didp.game.cards.link import LINK, Link, linked_sheet, path_to_keep, read_link, stage_link
from didp.game.cards.sheet import Sheet
from didp.game.rules_folder import RESUME_GAME, require_game
from didp.game.starter_record import outdated_warnings
from didp.system import transaction
from didp.system.files import Files
from didp.system.problems import refusal
from didp.text.escaping import clip
from didp.views.reply import Reply, next_line, problem_lines

_MOST_NOTES = 8


def configure(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("file", type=Path, nargs="?", help="a .csv or .xlsx, wherever it lies")
    which.add_argument("--unlink", action="store_true", help="keep the cards, and forget the sheet")
    add = parser.add_argument
    add("--tab", metavar="NAME", help="by default, the first that has a column Name")
    add("--text", action="append", metavar="COLUMN", help="it holds words, even among numbers")
    add("--encoding", type=_encoding, help="of a .csv that is not Unicode, such as cp1254")


def run(call: Call, arguments: Namespace) -> Reply:
    require_game(call.root)
    if arguments.unlink:
        return _unlink(call)
    with changing(call.root) as project:
        link = _wanted_link(call, project.files, arguments)
        if not project.files.exists(LINK):
            require_room(project.files)
        stage_link(project.files, link)
        sheet, has_changed = bring_in(project, project.files, link)
    said = f"The game has the {len(sheet.cards)} cards of {link.path}, {sheet.copies} with copies."
    sources = [link.place(call.root), *(picture.place for picture in sheet.pictures)]
    data = {
        "done": said,
        "sheet": link.path,
        "cards": [card.values for card in sheet.cards],
        "copies": sheet.copies,
        "columns": {column.key: column.kind for column in sheet.columns},
        "notes": sheet.notes,
        "changed": has_changed,
        "sources": [str(place) for place in sources],
        "next": call.formatter.say(RESUME_GAME),
    }
    # An older game's playtest does not watch the sheet.
    outdated = problem_lines(call.formatter, outdated_warnings(project.files))
    lines = [said, *_account(sheet), *outdated, next_line(call.formatter, RESUME_GAME)]
    return Reply(data, "\n".join(lines))


def _wanted_link(call: Call, files: Files, arguments: Namespace) -> Link:
    """The choices for a sheet are kept while the same sheet stays linked."""
    path = linked_sheet(files)
    if arguments.file:
        path = path_to_keep(call.root, Path(os.path.abspath(call.here / arguments.file)))
    link = read_link(files) if path == linked_sheet(files) else Link(path or "")
    if link is None:
        fix = "Run `didp cards FILE` with the designer's .csv or .xlsx."
        raise refusal("no_sheet", "No card sheet is linked to this game.", fix)
    return replace(
        link,
        tab=arguments.tab or link.tab,
        encoding=arguments.encoding or link.encoding,
        text_columns=sorted({*link.text_columns, *map(key_of, arguments.text or ())}),
    )


def _account(sheet: Sheet) -> list[str]:
    columns = ", ".join(f"{clip(column.heading, 40)} ({column.kind})" for column in sheet.columns)
    notes = sheet.notes[:_MOST_NOTES]
    if more := len(sheet.notes) - len(notes):
        notes.append(f"And {more} more such notes, which --json lists.")
    how = (
        "Whatever is saved in the sheet reaches the game, once its rules use src/rules/cards.ts: "
        "see .claude/skills/design-game/reference/cards.md."
    )
    return [f"Columns: {columns}.", *notes, how]


def _unlink(call: Call) -> Reply:
    with changing(call.root) as project:
        said = "No card sheet was linked."
        if project.files.exists(LINK):
            said = "The game keeps its cards as they are, and no longer follows the sheet."
            project.files.write_bytes(LINK, None)
            transaction.commit(project.files)
    data = {"done": said, "sheet": None, "next": call.formatter.say(RESUME_GAME)}
    return Reply(data, f"{said}\n{next_line(call.formatter, RESUME_GAME)}")


def _encoding(given: str) -> str:
    try:
        return codecs.lookup(given).name
    except LookupError as error:
        raise ArgumentTypeError("no such encoding; give one like cp1250 or mac_roman") from error
