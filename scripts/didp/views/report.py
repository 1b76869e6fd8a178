"""A report as JSON, and as the text that follows a verb or lists the checkpoints."""

from typing import Any

from didp.core.claims import Claim, worst
from didp.formats.escaping import clip
from didp.operations.report import Report
from didp.views.reply import next_line, problem_data, problem_lines
from didp.views.voice import Voice


def voice_of(voice: Voice, report: Report) -> Voice:
    return voice.about(report.workflow.name if report.needs_flag else None)


def report_data(voice: Voice, report: Report) -> dict[str, Any]:
    voice, round = voice_of(voice, report), report.round
    return {
        "workflow": report.workflow.name,
        "route": report.decision.route,
        "at": report.decision.at,
        "task": report.decision.task,
        "id": round.id if round else None,
        "goal": round.title if round else None,
        "phase": report.phase,
        "last_action": round.last_action if round else None,
        "next": voice.say(report.next),
        "ask": report.ask,
        "read": report.read,
        "answers": report.answers,
        "instructions": voice.say(report.instructions),
        "checkpoints": [_claim_data(report, claim) for claim in report.claims],
        "problems": [problem_data(voice, problem) for problem in report.problems],
        "todo": [problem_data(voice, problem) for problem in report.todo],
        "notices": report.notices,
        "uncommitted": report.uncommitted,
    }


def reports_data(voice: Voice, reports: list[Report]) -> dict[str, Any]:
    first, *others = (report_data(voice, report) for report in reports)
    return {**first, "others": others} if others else first


def verdict_of(report: Report, claim: Claim) -> str:
    """A checkpoint is no better than the tasks that it claims."""
    tasks = [] if claim.parent else [c for c in report.claims if c.parent == claim.id and c.claimed]
    return worst([claim.verdict, *(task.verdict for task in tasks)])


def closing_line(voice: Voice, report: Report) -> str:
    return next_line(voice_of(voice, report), report.next, report.ask)


def verb_text(voice: Voice, said: str, report: Report, *, with_instructions: bool) -> str:
    voice = voice_of(voice, report)
    parts = [said, *report.notices]
    if with_instructions:
        files = [path for path in report.read if path not in report.workflow.read]
        parts += ["\n".join(problem_lines(voice, report.problems))]
        root = "" if voice.root_from_here == "." else f" (from {voice.root_from_here})"
        parts += [f"Read{root}: {', '.join(files[1:])}" if files[1:] else ""]
        parts += [voice.say(report.instructions)]
    task = next((c for c in report.claims if c.parent and c.id == report.decision.task), None)
    parts += [f"Open task: {clip(f'{task.id} {task.title}', 300)}" if task else ""]
    return "\n\n".join(part for part in [*parts, closing_line(voice, report)] if part)


def table_text(voice: Voice, reports: list[Report], verdict: str = "") -> str:
    parts = []
    for report in reports:
        problems = problem_lines(voice_of(voice, report), report.problems)
        parts += ["\n".join(_checkpoint_lines(report)), "\n".join(problems)]
        if report.decision.route == "continue" and not report.workflow.repeat:
            parts.append(
                "This work is complete, so its proofs are history: they are not run again."
            )
    parts += [verdict, closing_line(voice, reports[0])]
    return "\n\n".join(part for part in parts if part)


def _checkpoint_lines(report: Report) -> list[str]:
    if not report.claims:
        return ["There are no checkpoints to show." if report.problems else "Nothing has begun."]
    labels = [clip(f"{c.id} {c.title}" if c.parent else c.id, 60) for c in report.claims]
    labels = ["  " * bool(c.parent) + label for c, label in zip(report.claims, labels, strict=True)]
    width = max(map(len, labels))
    lines = []
    for claim, label in zip(report.claims, labels, strict=True):
        verdict = verdict_of(report, claim)
        if not claim.claimed:
            verdict = "open" + (", and its proofs hold" if verdict == "holds" else "")
        whys = [f.evidence["attested"] for f in claim.findings or () if "attested" in f.evidence]
        why = f" ({clip(whys[0], 100)})" if whys and verdict == "attested" else ""
        lines.append(f"[{'x' if claim.claimed else ' '}] {label:<{width}}  {verdict}{why}")
    return lines


def _claim_data(report: Report, claim: Claim) -> dict[str, Any]:
    data = {"id": claim.id, "title": claim.title, "claimed": claim.claimed}
    parent = {"parent": claim.parent} if claim.parent else {}
    return {**data, "proof": verdict_of(report, claim), **parent}
