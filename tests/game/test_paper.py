"""What `print` and `export` make of a workbook, measured in the browser."""

import json
import re
import struct
from base64 import b64encode
from pathlib import Path

import pytest

from didp.game.export.sheets import sheets_of
from didp.game.printing.pieces import Looks, Pieces
from didp.game.printing.sizes import SIZES
from support import game
from support.browser import PHONE, chromium, fits_width, open_page
from support.repo import codes
from support.workbook import SVG, harbour_tabs, read, save

SENTENCES = [
    "Each other player discards a card, and then you draw as many. ",
    "כל שחקן אחר משליך קלף, ואז אתה שולף אותו מספר קלפים. ",
    "Каждый другой игрок сбрасывает карту, затем возьмите столько же. ",
    "他のプレイヤーは全員カードを一枚捨て、あなたは同じ枚数を引く。",
]
PIECES = ".face, .token, .space, .pattern"
# For each piece, its smallest letters in points, and whether any of them lie outside it.
MEASURE = """(pieces) => pieces.map((piece) => {
  const box = piece.getBoundingClientRect()
  const texts = document.createTreeWalker(piece, NodeFilter.SHOW_TEXT)
  let [size, isCut] = [99, false]
  while (texts.nextNode()) {
    if (!texts.currentNode.data.trim()) continue
    const { fontSize } = getComputedStyle(texts.currentNode.parentNode)
    size = Math.min(size, parseFloat(fontSize) * 0.75)
    const range = new Range()
    range.selectNode(texts.currentNode)
    const { left, right, top, bottom } = range.getBoundingClientRect()
    isCut ||= left < box.left || right > box.right || top < box.top || bottom > box.bottom
  }
  const picture = piece.querySelector('.picture')?.offsetHeight ?? 0
  return { size: Math.round(size * 10) / 10, isCut, picture }
})"""
COLOUR_AT = """async ([address, x, y]) => {
  const image = Object.assign(new Image(), { src: address })
  await image.decode()
  const canvas = new OffscreenCanvas(1, 1).getContext('2d')
  canvas.drawImage(image, x * image.width, y * image.height, 1, 1, 0, 0, 1, 1)
  return [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3)
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def folder(tmp_path):
    """didp, and no game."""
    return game.folder(tmp_path / "game")


@pytest.fixture
def without_chrome(monkeypatch):
    monkeypatch.setenv("CHROME_PATH", "no-such-browser")


def millimetres(box, *sides):
    return [round(box[side] / 96 * 25.4) for side in sides]


@pytest.mark.slow
def test_no_words_are_cut_or_tiny_and_each_card_that_cannot_fit_is_named(folder, browser):
    cards = [
        [f"Card {n}", "1d6", "1 500 000 €", SENTENCES[n % 4] * (1 + n // 7), "coin.svg"]
        for n in range(40)
    ]
    cards += [["Tome", "2d8", 1, "word " * 390 + "END", "coin.svg"], ["W" * 60, "1d4", 1]]
    rows = [["Name", "Attack", "Price", "Text", "Image"], *cards]
    printed = folder.ok("print", save(folder, {"Cards": rows}))
    assert printed["notes"][0].startswith('Too long to fit, even at 7 pt: "Tome". ')

    with open_page(browser, Path(printed["path"]).as_uri()) as page:
        page.emulate_media(media="print")
        pieces = page.locator(PIECES).evaluate_all(MEASURE)
        assert not any(piece["isCut"] for piece in pieces)
        assert min(piece["size"] for piece in pieces) == 7
        pictures = [piece["picture"] for piece in pieces if piece["picture"]]
        assert len(pictures) == 40 and min(pictures) < max(pictures) / 2
        texts = page.locator(".card .words").all_inner_texts()
        assert texts[:40] == [card[3].strip() for card in cards[:40]]
        assert texts[40].endswith("[…]")
        assert cards[40][3] in page.locator("#whole-texts").inner_text()
        first = page.locator(".card").first
        assert first.locator(".tags, dd").all_inner_texts() == ["Attack: 1d6", "1 500 000 €"]


@pytest.mark.slow
def test_each_deck_has_its_back_behind_it_and_the_board_and_tokens_follow(folder, browser):
    printed = folder.ok("print", save(folder, harbour_tabs()), "--size", "events=mini")
    assert (printed["cards"], printed["tokens"]) == (14, 12)
    assert printed["piles"] == {"Goods": 11, "Events": 3, "Places": 3}
    with open_page(browser, Path(printed["path"]).as_uri(), PHONE) as page:
        assert fits_width(page)
        page.set_viewport_size({"width": 1000, "height": 800})
        page.emulate_media(media="print")
        kinds = page.locator("section:visible").evaluate_all("all => all.map((s) => s.className)")
        assert kinds == [*["sheet fronts", "sheet backs"] * 3, "sheet fronts", "board", "tokens"]
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == len(kinds)
        assert page.locator(".back").all_inner_texts() == ["Goods"] * 11 + ["Events"] * 3
        for place, size in ((10, [63, 88]), (11, [41, 63])):
            card, back = (
                page.locator(each).nth(place).bounding_box() for each in (".card", ".back")
            )
            assert (
                millimetres(card, "width", "height") == millimetres(back, "width", "height") == size
            )
            assert card["x"] + card["width"] == pytest.approx(1000 - back["x"], abs=0.5)
        assert page.locator(".space").all_inner_texts() == ["Harbour", "Mill", "Market"]
        assert page.locator(".map line").count() == 4
        assert page.locator(".token .icon").count() == 8
        assert not any(piece["isCut"] for piece in page.locator(PIECES).evaluate_all(MEASURE))


@pytest.mark.usefixtures("without_chrome")
def test_any_sheet_prints_without_a_game_and_its_text_stays_text(folder):
    assert codes(folder.refused("print")) == ["nothing_to_print"]
    rows = "<i>A</i>,10,2,{{ 7 * 7 }}</style>,Secret\nB,1,3,,\nC,1,king,,\n"
    folder.write("cards.csv", f"Name,Count,Rank,Text,Notes\n{rows}")
    printed = folder.ok("print", "cards.csv", "--without", "notes", "--no-backs")
    page = folder.read(printed["path"])
    assert (printed["cards"], printed["card_pages"]) == (12, 2)
    assert page.count(">&lt;i&gt;A&lt;/i&gt;<") == page.count("{{ 7 * 7 }}&lt;/style&gt;") == 10
    assert "Rank: king" in page and "Secret" not in page and 'class="back"' not in page
    assert printed["notes"][0].startswith("No Chrome could measure")
    assert codes(folder.refused("export", "tts", "cards.csv")) == ["no_browser"]
    for wrong in (["--without", "Colour"], ["--size", "Events=mini"]):
        assert codes(folder.refused("print", "cards.csv", *wrong)) == ["no_column"]
    assert codes(folder.refused("print", "cards.csv", "--size", "9x9", status=2)) == ["usage"]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("count", [1, 4, 50, 69, 70, 150])
def test_a_sheet_of_faces_stays_within_the_programs_limits(tmp_path, size, count):
    book = read(tmp_path, "Name\n" + "".join(f"Card {n}\n" for n in range(count)))
    sheets = sheets_of(Pieces(book, Looks(sizes={"": SIZES[size]})).piles)
    assert sum(len(sheet.faces) for sheet in sheets) == count
    for sheet in sheets:
        assert 2 <= sheet.columns <= 10 and 2 <= sheet.rows <= 7
        assert len(sheet.faces) < sheet.columns * sheet.rows
        assert max(sheet.columns * sheet.cell[0], sheet.rows * sheet.cell[1]) * sheet.scale <= 4096


@pytest.mark.slow
def test_the_saved_object_names_each_card_at_its_place_in_a_sheet(folder, browser):
    folder.write("blue.svg", SVG.replace("red", "blue"))
    crew = [["Name", "Count", "Image", "Back"], ['[b]"A"', 2, "coin.svg"], ["B", 1, "blue.svg"]]
    crew += [["Gone", 0], ["Spy", 1, None, "blue.svg"]]
    tabs = {"Crew": crew, "Boss": [["Name"], ["King"]], "Tokens": [["Name", "Count"], ["Oil", 3]]}
    exported = folder.ok("export", "tts", save(folder, tabs), "--out", "my export")
    deck, boss, bag = json.loads(Path(exported["path"]).read_text())["ObjectStates"]
    cards = deck["ContainedObjects"]
    assert deck["DeckIDs"] == [card["CardID"] for card in cards] == [100, 100, 101, 200]
    assert [card["Nickname"] for card in cards] == ['[\u200bb]"A"', '[\u200bb]"A"', "B", "Spy"]
    assert (boss["Name"], boss["CardID"], list(boss["CustomDeck"])) == ("Card", 300, ["3"])
    assert [tile["Nickname"] for tile in bag["ContainedObjects"]] == ["Oil"] * 3

    grid, spy = deck["CustomDeck"].values()
    faces = Path(exported["sheets"][0]["path"])
    assert (grid["FaceURL"], grid["NumWidth"], grid["NumHeight"]) == (f"file://{faces}", 2, 2)
    assert struct.unpack(">II", faces.read_bytes()[16:24]) == (2 * 714, 2 * 996)
    page = browser.new_page()

    def colour(address, x, y):
        data = b64encode(Path(address.removeprefix("file://")).read_bytes()).decode()
        return page.evaluate(COLOUR_AT, [f"data:image/png;base64,{data}", x, y])

    red, blue, white = [255, 0, 0], [0, 0, 255], [255, 255, 255]
    middles = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75)]
    assert [colour(grid["FaceURL"], *middle) for middle in middles] == [red, blue, white]
    assert colour(spy["BackURL"], 0.5, 0.5) == blue != colour(grid["BackURL"], 0.5, 0.5)

    Path(exported["path"]).write_text('{"SaveName": "Mine"}')
    refused = folder.refused("export", "tts", "harbour.xlsx", "--out", "my export")
    assert codes(refused) == ["foreign_file"]
