"""Allow rules for the everyday verbs, a status line and worktrees, for Claude Code."""

from pathlib import PurePosixPath

from didp.install.integrations.json_settings import JsonSettings
from didp.install.integrations.setup import Setup
from didp.system.resources import HAS_GAMES

_IGNORED = ".claude/.gitignore"
# None of these approves, unlocks or discards anything.
EVERYDAY = (
    *("status", "checkpoints", "validate", "resume", "log", "doctor", "promises"),
    *("start", "advance", "task", "note", "ask", "answer", "replan", "review", "diff"),
    *(("playtest", "simulate", "example", "tweak", "rule", "cards", "replay") if HAS_GAMES else ()),
)
STATUS_LINE = {
    "type": "command",
    "command": 'sh "${CLAUDE_PROJECT_DIR:-.}/.didp/didp" hook status-line',
}


def apply(setup: Setup) -> None:
    project = setup.project
    settings = _settings([project.skill_folder(each) for each in project.workflows.values()])
    if settings.value(settings.apply(setup), ["statusLine"]) != STATUS_LINE:
        setup.notes.append("Your status line stays. `didp hook status-line` prints didp's part.")
    setup.put_block(_IGNORED, "/worktrees/")  # or each edit in one would be a change here


def undo(setup: Setup) -> None:
    _settings([]).undo(setup)
    setup.remove_block(_IGNORED)


def _settings(skill_folders: list[str]) -> JsonSettings:
    allow = [f"Bash(.didp/didp {verb} *)" for verb in EVERYDAY]
    allow += [f"Skill({PurePosixPath(folder).name})" for folder in skill_folders]
    wanted = {
        "permissions": {"allow": allow, "ask": ["Bash(.didp/didp approve *)"]},
        "statusLine": STATUS_LINE,
        # Otherwise a worktree starts from the remote's default branch, which lacks this state.
        "worktree": {"baseRef": "head"},
    }
    return JsonSettings(".claude/settings.json", ".didp/setup-claude.json", wanted, ("statusLine",))
