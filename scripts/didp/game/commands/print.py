"""Write one page to print on A4 or Letter: the cards at true size, and a rulebook."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from didp.call import Call
from didp.engine.storage.project import Project
from didp.game.cards.grid import key_of
from didp.game.cards.link import Link, read_link
from didp.game.cards.mistakes import quoted
from didp.game.cards.sheet import Sheet, read_sheet
from didp.game.design_store import game_name
from didp.game.printing.page import printout
from didp.game.rules import present_rules
from didp.game.rules_folder import RESUME_GAME
from didp.system.problems import refusal
from didp.text.naming import slug
from didp.views.outputs import write_output
from didp.views.reply import Reply, next_line

_MOST_NOTES = 8


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, nargs="?", help="a .csv or .xlsx; by default, the linked sheet")
    add("--without", action="append", metavar="COLUMN", help="keep this column off the cards")
    add("--out", type=Path, metavar="FILE", help="by default in dist/")


def run(call: Call, arguments: Namespace) -> Reply:
    project, name = Project(call.root), game_name(call.root)
    link = Link(str(call.here / arguments.file)) if arguments.file else read_link(project.files)
    sheet = read_sheet(call.root, link) if link else None
    rules = present_rules(project)
    if not sheet and not rules:
        fix = "For cards, run `didp print FILE` with a .csv or .xlsx."
        message = "There is no card sheet yet, and no rules."
        raise refusal("nothing_to_print", message, fix, RESUME_GAME)
    made = printout(name, sheet, _left_out(sheet, arguments.without or []), rules)
    place = call.here / (arguments.out or call.root / f"dist/{slug(name)}-print.html")
    write_output(call.root, place, made.html)

    cards = f"It has {made.cards} cards, nine to a page" if sheet else "It has no cards"
    notes = [*made.notes, *(sheet.notes if sheet else ["`didp cards FILE` links a card sheet."])]
    lines = [
        f"The page to print is {place}",
        f"{cards}, and {'the rulebook' if rules else 'no rulebook yet'}.",
        *(note if sheet else call.formatter.say(note) for note in notes[:_MOST_NOTES]),
        'Open it in the browser, and print on A4 or Letter at 100%, not "fit to page".',
        next_line(call.formatter, RESUME_GAME),
    ]
    data = {"path": str(place), "cards": made.cards, "card_pages": made.card_pages}
    return Reply({**data, "rules": len(rules), "notes": notes}, "\n".join(lines))


def _left_out(sheet: Sheet | None, headings: list[str]) -> set[str]:
    keys = {column.key for column in sheet.columns} if sheet else set()
    if unknown := [heading for heading in headings if key_of(heading) not in keys]:
        message = f"The sheet has no column {quoted(unknown[0])}."
        raise refusal("no_column", message, "`didp cards` lists the columns.", "didp cards")
    return set(map(key_of, headings))
