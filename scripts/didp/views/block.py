"""The resume block: short for `status` and the start hook, and in full for `resume`."""

from dataclasses import dataclass

from didp.formats.escaping import clip
from didp.operations.report import Report
from didp.system.resources import render
from didp.views.reply import problem_lines
from didp.views.report import closing_line, verdict_of, voice_of
from didp.views.voice import Voice

SHORT_BLOCK_BYTES = 1900


@dataclass(frozen=True)
class Room:
    """How much of each list, and of each line, a block shows."""

    items: int
    line_bytes: int


def short_block(voice: Voice, report: Report, most_bytes: int = SHORT_BLOCK_BYTES) -> str:
    """Without the closing line, for which it leaves room."""
    most_bytes -= len(closing_line(voice, report).encode())
    for room in (Room(3, 160), Room(2, 100), Room(1, 60)):
        problems = [
            f"- {clip(p.message, 2 * room.line_bytes)}" for p in report.problems[: room.items]
        ]
        if report.decision.route in ("wait", "recover") and report.problems:
            problems.append(f"  Fix: {voice_of(voice, report).say(report.problems[0].fix)}")
        text = _block(voice, report, room, problems, full=False)
        if len(text.encode()) <= most_bytes:
            break
    return text.encode()[:most_bytes].decode(errors="ignore")


def full_block(voice: Voice, report: Report) -> str:
    voice = voice_of(voice, report)
    opening = f"Read in this order: {', '.join(report.read)}" if report.read else ""
    if voice.root_from_here != ".":
        opening += f"\nPaths are relative to {voice.root_from_here}"
    block = _block(voice, report, Room(5, 200), problem_lines(voice, report.problems, 4), full=True)
    parts = [opening.strip(), block, *report.notices, voice.say(report.instructions)]
    return "\n\n".join(part for part in [*parts, closing_line(voice, report)] if part)


def _block(voice: Voice, report: Report, room: Room, problems: list[str], *, full: bool) -> str:
    checkpoints = [claim for claim in report.claims if not claim.parent]
    tasks = [claim for claim in report.claims if claim.parent]
    at = report.workflow.checkpoints.get(report.decision.at or "")
    return render(
        "resume.md",
        report=report,
        round=report.round,
        route=report.decision.route,
        plain=report.workflow.plain,
        done=[(claim, verdict_of(report, claim)) for claim in checkpoints if claim.claimed],
        remaining=[claim for claim in checkpoints if not claim.claimed],
        tasks=tasks,
        tasks_done=sum(task.claimed for task in tasks),
        task=next((task for task in tasks if task.id == report.decision.task), None),
        doing=at and (at.doing or at.title.lower()),
        problems=problems,
        room=room,
        full=full,
    ).strip()
