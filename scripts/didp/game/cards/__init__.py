"""The designer's spreadsheets: read their tabs as tables, and write those into the game.

`formats/` gives rows of cells. `headings`, `side_tables` and `layout` find the table among them,
`roles` says what it is for, `meanings` and `contents` give each column a key, and `rows` a type.
`link` records which tabs a game follows, `known` holds an edit to what the game already has, and
`generate` writes the game's files.
"""
