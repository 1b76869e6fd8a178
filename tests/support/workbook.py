"""Spreadsheets in each format, and a worker-placement game whose workbook has five tabs."""

import io
import zipfile
from copy import deepcopy
from html import escape

import openpyxl

from didp.game.cards.link import Link
from didp.game.cards.linking import Choices, with_file
from didp.game.cards.workbook import read_workbook

SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
<path fill="red" d="M0 0h9v9H0z"/></svg>"""
_HARBOUR = {
    "Goods": [
        ["Title", "Quantity", "Victory points", "Text"],
        ["Tea", 6, 1, "**Now:** gain 1 {coin}, up to {Starting coins}. <i>{x}</i>"],
        ["Silk", 5, 2, None],
    ],
    "Events": [["Name", "Count", "Loss"], ["Storm", 2, 1], ["Calm", 1, 0]],
    "Places": [
        ["Name", "Neighbors", "X", "Y", "Coin yield"],
        ["Harbour", "Mill, Market", 0, 0, 1],
        ["Mill", "Harbour", 2, 1, 2],
        ["Market", "Harbour", 0, 3, 1],
    ],
    "Tuning": [["Name", "Value", "Notes"], ["Starting coins", 4, "Was 3"], ["Rounds", 2]],
    "Tokens": [["Name", "Count", "Image"], ["Coin", 8, "coin.svg"], ["Worker", 4]],
}
HARBOUR_RULES = """import { actionsFor, defineGame, highestScore, perPlayer, who } from '../engine'
import { deck, type SheetCard } from './cards'
import { copiesOf, tables, type RowOf } from './sheetTables'

interface State {
  goods: SheetCard[]
  events: RowOf<'events'>[]
  coins: Record<string, number>
  turns: number
}

export const visit = actionsFor<State>()({
  choices: () => tables.places.map((_, place) => place),
  label: (place) => `Go to the ${tables.places[place].name}`,
  play({ G, player, say }, place) {
    const { coinYield } = tables.places[place]
    G.coins[player] += coinYield + G.goods.pop()!['victory points'] - (G.events.pop()?.loss ?? 0)
    G.turns += 1
    say(`${who(player)} has ${G.coins[player]} coins.`)
  },
})
export const game = defineGame({
  minPlayers: 2,
  maxPlayers: 2,
  howToPlay: ['Visit places.'],
  setup: (players, random): State => ({
    goods: random.Shuffle(deck),
    events: random.Shuffle(copiesOf(tables.events)),
    coins: perPlayer(players, () => tables.tuning.startingCoins),
    turns: 0,
  }),
  view: (G) => ({ coins: G.coins }),
  flow: {
    moves: { visit },
    turn: { maxMoves: 1 },
    endIf: ({ G }) => (G.turns >= 2 * tables.tuning.rounds ? highestScore(G.coins) : undefined),
  },
})
"""
HARBOUR_TABLE = """<script setup lang="ts">
import { game, visit } from '../rules'
import { cards } from '../rules/cards'
import { tables } from '../rules/sheetTables'
import { useTable } from '../shell'
import { Button, Card, Row } from './kit'
const table = useTable(game)
</script>
<template>
  <p id="coins">{{ table.view.coins['0'] }}</p>
  <Card :title="cards[0].name" :text="cards[0].text" />
  <Row>
    <Button v-for="({ name }, place) in tables.places" :key="place"
      :playable="table.can(visit, place)" @pick="table.play(visit, place)">{{ name }}</Button>
  </Row>
</template>
"""


def harbour_tabs():
    return deepcopy(_HARBOUR)


def save(repo, tabs, name="harbour.xlsx"):
    repo.write("coin.svg", SVG)
    (repo.root / name).write_bytes(workbook(**tabs))
    return name


def workbook(**tabs):
    """An .xlsx file. A cell is a value, or a value and its number format."""
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for number, row in enumerate(rows, 1):
            for column, content in enumerate(row, 1):
                value, looks = content if isinstance(content, tuple) else (content, "General")
                tab.cell(number, column, value).number_format = looks
    book.save(saved)
    return saved.getvalue()


def written_by_a_script():
    """A workbook whose one formula has 0 as its stored result, as XlsxWriter saves it."""
    made = zipfile.ZipFile(io.BytesIO(workbook(Cards=[["Name", "Sum"], ["A", "=1+1"]])))
    parts = {name: made.read(name) for name in made.namelist()}
    sheet = "xl/worksheets/sheet2.xml"
    before, _, after = parts[sheet].partition(b"</f>")
    parts[sheet] = before + b"</f><v>0</v>" + after[after.index(b"</c>") :]
    return _zipped(parts)


def open_document(**tabs):
    """An .ods file, whose rows and columns end in a long run of empty ones."""

    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        if str(value).startswith("="):
            result = 'office:value-type="float" office:value="1"'
            return f'<table:table-cell table:formula="of:{escape(value)}" {result}/>'
        kind = ""
        if isinstance(value, bool):
            kind = f'office:value-type="boolean" office:boolean-value="{str(value).lower()}"'
        elif not isinstance(value, str):
            kind = f'office:value-type="float" office:value="{value}"'
        text = "".join(f"<text:p>{escape(line)}</text:p>" for line in str(value).split("\n"))
        return f"<table:table-cell {kind}>{text}</table:table-cell>"

    rest = '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    body = ""
    for title, rows in tabs.items():
        lines = "".join(f"<table:table-row>{''.join(map(cell, row))}{rest}" for row in rows)
        lines += f'<table:table-row table:number-rows-repeated="1048000">{rest}'
        body += f'<table:table table:name="{title}">{lines}</table:table>'
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    inside = f"<office:body><office:spreadsheet>{body}</office:spreadsheet></office:body>"
    content = f"<office:document-content {spaces}>{inside}</office:document-content>"
    return _zipped({"content.xml": content})


def _zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return saved.getvalue()


def read(folder, data, **choices):
    """Save a sheet in the folder, and read it as `didp cards FILE` does."""
    data = data.encode() if isinstance(data, str) else data
    name = "cards.xlsx" if data.startswith(b"PK") else "cards.csv"
    (folder / name).write_bytes(data)
    link, unread, doubts = with_file(folder, Link(), name, Choices(**choices))
    book = read_workbook(folder, link, {})
    book.unread.update(unread)
    book.doubts.extend(doubts)
    return book
