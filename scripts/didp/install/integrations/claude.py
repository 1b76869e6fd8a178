"""Allow rules for the everyday verbs, and a status line, in Claude Code's project settings."""

import json
from pathlib import PurePosixPath
from typing import Any

from didp.engine.storage.project import reading
from didp.install.integrations.setup import Setup
from didp.system.problems import Problem, Refused, located
from didp.system.resources import HAS_GAMES
from didp.text import json_edit
from didp.text.decoding import FormatError
from didp.text.json_edit import Keys

SETTINGS = ".claude/settings.json"
# JSON has no comments to mark our lines with, and the user may have had some of them before.
RECEIPT = ".didp/setup-claude.json"
# None of these approves, unlocks or discards anything.
EVERYDAY = (
    *("status", "checkpoints", "validate", "resume", "log", "doctor"),
    *("start", "advance", "task", "note", "answer", "replan"),
    *(("playtest", "simulate") if HAS_GAMES else ()),
)
STATUS_LINE = {
    "type": "command",
    "command": 'sh "${CLAUDE_PROJECT_DIR:-.}/.didp/didp" hook status-line',
}
_NEW_FILE = "{}\n"
_ABSENT = object()
_CONTAINERS: dict[str, type] = {"permissions": dict, "allow": list, "ask": list}


def apply(setup: Setup) -> None:
    rules = _rules(setup)
    added = _receipt(setup)
    try:
        present = setup.project.files.read(SETTINGS)
        text = present if present and present.strip() else _NEW_FILE
        added += [[]] * (present is None)  # the file itself
        members = [["permissions", kind, rule] for kind in rules for rule in rules[kind]]
        for keys in [*members, ["statusLine"]]:
            for depth in range(1, len(keys) + 1):
                if _value(text, keys[:depth]) is _ABSENT:
                    text = json_edit.add(text, keys[:depth], _ours(keys[:depth]))
                    added += [keys[:depth]] * (keys[:depth] not in added)
    except FormatError as error:
        raise _by_hand(error.problem(SETTINGS), rules) from error
    except Refused as error:
        raise _by_hand(error.problems[0], rules) from error
    if _value(text, ["statusLine"]) != STATUS_LINE:
        setup.notes.append("Your status line stays. `didp hook status-line` prints didp's part.")
    setup.write(SETTINGS, text)
    if added:
        rows = ",\n".join(f"    {json.dumps(keys)}" for keys in added)
        setup.write(RECEIPT, f'{{\n  "added": [\n{rows}\n  ]\n}}\n')


def undo(setup: Setup) -> None:
    added = _receipt(setup)
    if added and (text := setup.read(SETTINGS)):
        with reading(SETTINGS, way_out="Correct that and try again. Nothing was changed."):
            # Members go before their containers, and a container only if that leaves it empty.
            for keys in sorted(filter(None, added), key=len, reverse=True):
                if _value(text, keys) == _ours(keys):
                    text = json_edit.remove(text, keys)
        setup.write(SETTINGS, "" if [] in added and text == _NEW_FILE else text)
    setup.write(RECEIPT, "")


def _rules(setup: Setup) -> dict[str, list[str]]:
    project = setup.project
    skills = [PurePosixPath(project.skill_folder(each)).name for each in project.workflows.values()]
    allow = [f"Bash(.didp/didp {verb} *)" for verb in EVERYDAY]
    allow += [f"Skill({name})" for name in skills]
    return {"allow": allow, "ask": ["Bash(.didp/didp approve *)"]}


def _value(text: str, keys: Keys) -> object:
    value: Any = json_edit.parse_object(text)
    for key in keys:
        if key not in value:
            return _ABSENT
        value = key if isinstance(value, list) else value[key]
        if not isinstance(value, _CONTAINERS.get(key, object)):
            raise FormatError("bad_json", None, f"`{key}` has a form that didp does not know", "")
    return value


def _ours(keys: Keys) -> object:
    """What we put there."""
    if keys[-1] in _CONTAINERS:
        return _CONTAINERS[keys[-1]]()
    return STATUS_LINE if keys == ["statusLine"] else keys[-1]


def _receipt(setup: Setup) -> list[Keys]:
    fix = f"Put it back with git, or delete it and take didp's lines out of {SETTINGS} by hand."
    with reading(RECEIPT, way_out=fix):
        added = json_edit.parse_object(setup.read(RECEIPT) or "{}").get("added", [])
    if isinstance(added, list) and all(
        isinstance(keys, list) and all(isinstance(key, str) for key in keys) for keys in added
    ):
        return added
    raise Refused(located("bad_json", RECEIPT, None, "this is not what didp wrote", fix))


def _by_hand(found: Problem, rules: dict[str, list[str]]) -> Refused:
    lines = json.dumps({"permissions": rules, "statusLine": STATUS_LINE}, indent=2)
    fix = "The file was left alone. Add these lines to it yourself."
    return Refused(Problem("settings_unsafe", found.message, fix, SETTINGS, found.line, lines))
