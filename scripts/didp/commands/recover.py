"""Rebuild a damaged state or journal, and resolve conflicts in didp's files."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from didp.commands._call import Call
from didp.core.problems import DidpError
from didp.operations.look import look
from didp.operations.recovery.account import Account
from didp.operations.recovery.conflicts import merge_for_git
from didp.operations.recovery.run import recover
from didp.views.position import closing_line, positions_data
from didp.views.reply import Reply, error_reply


def configure(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--fresh", action="store_true", help="start over; nothing is deleted")
    choice.add_argument("--id", help="take up this iteration from specs/ instead")
    choice.add_argument("--merge", nargs=4, help=SUPPRESS)  # for the driver of `setup git`


def run(call: Call, arguments: Namespace) -> Reply:
    if arguments.merge:
        return _drive_merge(call, *arguments.merge)
    account = recover(call.request, fresh=arguments.fresh, id=arguments.id)
    said = _account_text(account)
    data = {
        "done": said,
        "recovered": [asdict(each) for each in account.mended],
        "kept": list(account.kept.values()),
        "lost": account.lost,
        "unresolved": account.unresolved,
    }
    try:
        positions = look(call.request)
    except DidpError as error:  # a fault elsewhere, as in the config: the recovery stands
        rest = error_reply(call.voice, error)
        text = rest.text.replace("Not done:", "Still in the way:", 1)
        return replace(rest, data={**data, **rest.data}, text=f"{said}\n\n{text}")
    text = f"{said}\n\n{closing_line(call.voice, positions[0])}"
    return Reply({**data, **positions_data(call.voice, positions)}, text)


def _drive_merge(call: Call, base: str, ours: str, theirs: str, path: str) -> Reply:
    is_merged = merge_for_git(call.root, path, Path(base), Path(ours), Path(theirs))
    said = f"Merged {path}." if is_merged else f"Left {path} to git."
    return Reply({"done": said}, said, 0 if is_merged else 1)


def _account_text(account: Account) -> str:
    parts = {
        "Recovered:": [f"{each.file}: {each.message}" for each in account.mended],
        "Could not be recovered:": account.lost,
        "Left for you to resolve:": account.unresolved,
        "Kept as it was found:": [f"{path}, in {copy}" for path, copy in account.kept.items()],
    }
    lists = ["\n- ".join([title, *lines]) for title, lines in parts.items() if lines]
    return "\n".join(lists) or "Nothing is damaged, so nothing was changed."
