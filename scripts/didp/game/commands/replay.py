"""Show a game that a player reported, move by move, and put their remark on the list of fixes."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from didp.call import Call
from didp.engine.session import change
from didp.game.cards.follow import refresh
from didp.game.reports.file import Report, read_report
from didp.game.reports.fixes import add_fix
from didp.game.reports.replay import Step, replay
from didp.game.rules_folder import require_game
from didp.text.escaping import clip
from didp.views.reply import Reply, next_line

_MOST_SHOWN = 300


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="what the game's Report button saved")
    parser.add_argument(
        "--anyway", action="store_true", help="even if the rules or the name have changed since"
    )


def run(call: Call, arguments: Namespace) -> Reply:
    call.workflow = call.workflow or "game"
    require_game(call.root)
    report = read_report(call.here / arguments.file)
    refresh(call.root)
    steps = replay(call.root, report, anyway=arguments.anyway)
    fix, position = _fix_in(report), None
    lines = [*_moves(steps), f"The file was saved in turn {report.turn}."]
    if report.error:
        lines.append(f'The game had broken down, saying: "{clip(report.error, 300)}"')
    if fix:
        _, position = change(call.request, lambda session: add_fix(session, fix, report.position()))
        lines.append(f'Now on the list of fixes: "{fix}"')
        lines.append(f"Its example will begin from this game, which is kept in {position}.")
    else:
        lines.append("The player wrote no remark, so nothing went on the list of fixes.")
    data = {
        "steps": [asdict(step) for step in steps],
        "turn": report.turn,
        "remark": report.remark,
        "fix": fix,
        "position": position,
        "next": call.formatter.say("didp resume"),
    }
    return Reply(data, "\n".join([*lines, next_line(call.formatter, "didp resume")]))


def _fix_in(report: Report) -> str | None:
    crash = report.error and f"The game broke down in turn {report.turn}: {clip(report.error, 200)}"
    return clip(report.remark, 1000) or crash or None


def _moves(steps: list[Step]) -> list[str]:
    lines = []
    if hidden := max(0, len(steps) - _MOST_SHOWN):
        lines.append(f"The first {hidden} moves are left out here; --json has them.")
    for step in steps[hidden:]:
        lines.append(f"{step.number}. Turn {step.turn}, {step.player}: {step.label}")
        lines += [f"   {line}" for line in step.log]
    return lines
