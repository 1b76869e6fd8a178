"""A sheet gives the same cards however it was saved, and a mistake is named by its place."""

import io
import json
import zipfile

import openpyxl
import pytest

from didp.game.cards.link import Link
from didp.game.cards.sheet import read_sheet
from didp.system.problems import Refused
from support import game
from support.repo import codes

CARDS = [
    {"name": "Héron", "count": 2, "big win": 1500, "odds": 0.5, "rare": True, "text": "Go, or; no"},
    {"name": "Señor", "count": 1, "big win": -2, "odds": 1.25, "rare": False, "text": "Two\nlines"},
    {"name": "Pilot", "count": 0, "big win": 3, "odds": None, "rare": False, "text": ""},
]
PLAIN = (
    "Name,Count,Big Win,Odds,Rare,Text\n"
    'Héron,2,1500,0.5,TRUE,"Go, or; no"\nSeñor,,-2,1.25,FALSE,"Two\nlines"\nPilot,0,3,,,\n'
)
GERMAN = (
    "Karten, Fassung 3;;;;;\r\n;;;;;\r\nNAME;Count;Big  Win ;Odds;Rare;Text\r\n"
    'Héron;2;1.500 €;50%;WAHR;"Go, or; no"\r\n;;;;;\r\nSeñor;1;-2;1,25;FALSCH;"Two\r\nlines"\r\n'
    "Pilot;0;+3;-;;\r\nSumme;3;;;;\r\n;;;;;\r\nStand: Mai;;;;;\r\n"
)
SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def workbook(**tabs):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(saved)
    return saved.getvalue()


def zip_bomb():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(21 << 20))
    return saved.getvalue()


def read(folder, data, **choices):
    data = data.encode() if isinstance(data, str) else data
    name = "cards.xlsx" if data.startswith(b"PK") else "cards.csv"
    (folder / name).write_bytes(data)
    return read_sheet(folder, Link(name, **choices))


def values(sheet):
    return [card.values for card in sheet.cards]


ROWS = [["Harbour"], [], *([None, *row] for row in (CARDS[0], *(c.values() for c in CARDS)))]
SAVED = {
    "plain": PLAIN,
    "with a mark": PLAIN.encode("utf-8-sig"),
    "decomposed accents": PLAIN.replace("é", "e\u0301"),
    "exponent": PLAIN.replace("0.5", "5E-01"),
    "thousands": PLAIN.replace("1500", '"1,500"'),
    "sep line": f"sep=;\n{GERMAN}",
    "German Excel": GERMAN.encode("cp1252"),
    "Unicode text": GERMAN.replace(";", "\t").replace(" or\t", " or;").encode("utf-16"),
    "workbook": workbook(Summary=[["Exported"]], Cards=ROWS),
}


@pytest.mark.parametrize("how", SAVED)
def test_the_same_cards_however_the_sheet_was_saved(tmp_path, how):
    assert json.dumps(values(read(tmp_path, SAVED[how]))) == json.dumps(CARDS)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Złodziej weźmie", "cp1250"), ("Вор берёт две карты", "cp1251"), ("泥棒のカード", "cp932")],
)
def test_excels_plain_csv_in_other_alphabets(tmp_path, name, encoding):
    sheet = read(tmp_path, f"Name;Cost\n{name};2\n".encode(encoding))
    assert values(sheet) == [{"name": name, "cost": 2}]
    assert "looks wrong" in sheet.notes[0]


def test_what_is_left_out_is_said_and_the_designer_can_choose(tmp_path):
    assert read(tmp_path, GERMAN).notes == [
        'Left out row 8, "Summe": it is no card.',
        'Left out row 10, "Stand: Mai": it is no card.',
    ]
    two_tabs = workbook(Crew=[["Name"], ["Pilot"]], Events=[["Name"], ["Storm"]])
    assert '"Events"' in read(tmp_path, two_tabs).notes[0]
    assert values(read(tmp_path, two_tabs, tab="events")) == [{"name": "Storm"}]
    ranks = read(tmp_path, "Name,Rank\nA,2\nB,K\n", text_columns=["rank"])
    assert [card["rank"] for card in values(ranks)] == ["2", "K"]
    turkish = read(tmp_path, "Name\nHırsız, şehir\n".encode("cp1254"), encoding="cp1254")
    assert values(turkish) == [{"name": "Hırsız, şehir"}]


MISTAKES = {
    'row 5, column Cost: "tree" is not a number': "Title\n\nName,Cost\nA,2\nB,tree\n",
    'row 2, column Count: "1.5" is not a whole number': "Name,Count\nA,1.5\n",
    'row 2, column Count: "9999999" is not a whole number': "Name,Count\nA,9999999\n",
    'row 2, column Cost: "1,250" could mean 1.25 or 1250': "Name;Cost\nA;1,250\n",
    'row 4, column Rare: "ye" is not yes or no': "Name,Rare\nA,yes\nB,no\nC,ye\n",
    'row 3, column Name: "a" is in row 2 too': "Name\nA\na\n",
    "row 3, column Name: this card has no name": "Name,Cost\nA,1\n,2\n",
    "row 1, column cost: two columns": "Name,Cost,cost\nA,1,2\n",
    "row 2: this row has more cells": "Name,Text\nA,Draw, then discard\n",
    "row 2: a quotation mark is opened": 'Name,Text\nA,"Draw\nB,Go\n',
    "row 2, column Cost: its formula gives the error #REF!": "Name,Cost\nA,#REF!\n",
    "row 2, column Cost: its formula has not": workbook(Cards=[["Name", "Cost"], ["A", "=1+1"]]),
    'row 2, column Image: there is no picture "a.png"': "Name,Image\nA,a.png\n",
    'column Image: "cards.csv" is not a picture': "Name,Image\nA,cards.csv\n",
    "no column has the heading Name": "Title,Cost\nA,1\n",
    "there are no cards": "Name,Cost\n",
    "more than 2000 rows": "Name\n" + "A\n" * 2001,
    "more than 2 MB": b"A" * (3 << 20),
    "more than 20 MB": zip_bomb(),
    "xlsx: it is damaged": SAVED["workbook"][:-200],
    "csv: it is damaged": bytes(range(256)),
}


@pytest.mark.parametrize("said", MISTAKES)
def test_a_mistake_is_named_by_its_place(tmp_path, said):
    with pytest.raises(Refused) as refused:
        read(tmp_path, MISTAKES[said])
    assert said in refused.value.problems[0].message


@pytest.fixture
def started(tmp_path):
    repo = game.folder(tmp_path / "game")
    repo.ok("start", "--workflow", "game")
    repo.write("src/rules/game.ts", "export const rounds = 5\n")
    return repo


def test_a_link_follows_its_sheet_and_a_bad_sheet_changes_nothing(started):
    started.write("art/a.svg", SVG)
    started.write("cards.csv", "Name,Image\nA,art\\a.svg\n")
    assert started.ok("cards", "cards.csv")["cards"] == [{"name": "A", "image": "art\\a.svg"}]
    [copy] = (started.root / "src/ui/card-pictures").iterdir()
    assert copy.name in started.read("src/ui/cardPictures.ts")

    started.write("other.csv", "Name,Image\nB,gone.png\n")
    before = started.contents()
    assert codes(started.refused("cards", "other.csv")) == ["picture_missing"]
    assert codes(started.refused("cards", "nowhere.csv")) == ["sheet_missing"]
    assert started.contents() == before

    started.write("art/a.svg", SVG + "\n")
    started.write("src/rules/cards.json", "[]")
    started.ok("note", "idea", "Any verb catches up")
    assert not copy.exists() and '"A"' in started.read("src/rules/cards.json")

    started.delete("cards.csv")
    started.ok("note", "idea", "A lost sheet stops no verb")
    assert codes(started.refused("simulate")) == ["sheet_missing"]
    started.ok("cards", "--unlink")
    assert codes(started.refused("cards")) == ["no_sheet"]
    assert '"A"' in started.read("src/rules/cards.json")


def test_a_games_own_cards_file_is_not_replaced(started):
    started.write("src/rules/cards.ts", "export const cards = []\n")
    started.write("cards.csv", PLAIN)
    assert codes(started.refused("cards", "cards.csv")) == ["cards_in_the_way"]


def test_cards_print_without_a_game_and_their_text_stays_text(tmp_path):
    repo = game.folder(tmp_path / "game")
    assert codes(repo.refused("print")) == ["nothing_to_print"]
    rows = f"<i>A</i>,10,{{{{ 7 * 7 }}}}</style>,Secret\nB,1,{'word ' * 390},\n"
    repo.write("cards.csv", f"Name,Count,Text,Notes\n{rows}")
    printed = repo.ok("print", "cards.csv", "--without", "notes")
    page = repo.read(printed["path"])
    assert (printed["cards"], printed["card_pages"]) == (11, 2)
    assert page.count("&lt;i&gt;A&lt;/i&gt;") == page.count("{{ 7 * 7 }}&lt;/style&gt;") == 10
    assert "Secret" not in page
    assert printed["notes"] == ['The words of "B" may not fit on its card.']
