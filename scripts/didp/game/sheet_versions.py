"""Give a version of the game, as it is brought back, the tables that its rules were written for."""

from didp.game import versions
from didp.game.cards import follow
from didp.game.cards.known import known_in, known_tables
from didp.game.cards.link import LINK, is_from_sheet, link_in, read_link, readable_link
from didp.system.files import Files
from didp.system.problems import Refused


def restore_tables(files: Files, version: str) -> list[str]:
    """Link that version's tabs again, unless the present tables will do. Return what to say."""
    link = readable_link(files)
    contents = versions.read(files, version) if link.tabs else {}
    now, wanted = known_in(files), known_tables(contents.get)
    followed = {linked.key: linked.tab for linked in link.tabs}
    then = link_in(contents.get(LINK, b"")).tabs
    has_columns = all(key in now and now[key].can_stand_in_for(old) for key, old in wanted.items())
    has_tabs = all(
        old.key in followed and (old.tab is None or followed[old.key] == old.tab) for old in then
    )
    if has_columns and has_tabs:
        return []
    for path, data in contents.items():
        if (path == LINK and then) or is_from_sheet(path):
            files.write_bytes(path, data)
    said = ["The game follows the tabs that it followed then."]
    try:
        follow.stage(files, read_link(files) or link)
    except Refused as refused:
        message = refused.problems[0].message
        said.append(f"It keeps the cards that it had then, until this is mended: {message}")
    return said
