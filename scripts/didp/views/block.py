"""The resume block: short for `status` and the start hook, and in full for `resume`."""

from dataclasses import dataclass, replace

from didp.engine.position import Position
from didp.system.problems import Problem
from didp.system.resources import render
from didp.text.escaping import clip
from didp.views.formatter import CommandFormatter
from didp.views.position import closing_line, formatter_of, verdict_of
from didp.views.reply import problem_lines

SHORT_BLOCK_BYTES = 1900
FULL_BLOCK_BYTES = 4700
_FOR_THE_AGENT = "--- The rest is for you, not for the designer. ---"


@dataclass(frozen=True)
class OutputBudget:
    """How much of each list, and of each line, a block shows."""

    items: int
    line_bytes: int


def short_block(
    formatter: CommandFormatter, position: Position, most_bytes: int = SHORT_BLOCK_BYTES
) -> str:
    """Without the closing line, for which it leaves room."""
    most_bytes -= len(closing_line(formatter, position).encode())
    for room in (OutputBudget(3, 160), OutputBudget(2, 100), OutputBudget(1, 60)):
        problems = [
            f"- {clip(p.message, 2 * room.line_bytes)}" for p in position.problems[: room.items]
        ]
        if position.decision.route in ("wait", "recover") and position.problems:
            problems.append(
                f"  Fix: {formatter_of(formatter, position).say(position.problems[0].fix)}"
            )
        text = _block(formatter, position, room, problems, full=False)
        if len(text.encode()) <= most_bytes:
            break
    return text.encode()[:most_bytes].decode(errors="ignore")


def full_block(formatter: CommandFormatter, position: Position) -> str:
    """Lists and details shrink until it fits. The instructions and the last line never do."""
    formatter = formatter_of(formatter, position)
    for room in (
        OutputBudget(5, 200),
        OutputBudget(3, 140),
        OutputBudget(2, 100),
        OutputBudget(1, 60),
    ):
        text = _full_block(formatter, position, room)
        if len(text.encode()) <= FULL_BLOCK_BYTES:
            break
    return text


def _full_block(formatter: CommandFormatter, position: Position, room: OutputBudget) -> str:
    opening = f"Read in this order: {', '.join(position.read)}" if position.read else ""
    if formatter.root_from_here != ".":
        opening += f"\nPaths are relative to {formatter.root_from_here}"
    shortened = [_shortened(problem, room) for problem in position.problems]
    problems = problem_lines(formatter, shortened, min(4, room.items))
    aside = []
    if position.workflow.plain:
        # The block is read out to someone who does not program. The rest is for the agent.
        todo = [f"- Still to do: {clip(p.message, room.line_bytes)}" for p in position.todo[:1]]
        aside = ["\n".join([_FOR_THE_AGENT, *problems, *todo])]
        problems = [f"- {clip(p.message, 2 * room.line_bytes)}" for p in _worth_telling(position)]
    block = _block(
        formatter, position, room, problems[: room.items] if aside else problems, full=True
    )
    parts = [
        opening.strip(),
        block,
        *position.notices,
        *aside,
        formatter.say(position.instructions),
    ]
    return "\n\n".join(part for part in [*parts, closing_line(formatter, position)] if part)


def _shortened(problem: Problem, room: OutputBudget) -> Problem:
    lines, most = problem.detail.splitlines(), 4 * room.items
    if len(lines) > most:  # a diff starts with what matters; a command's output ends with it
        is_diff = lines[0].startswith("--- ")
        lines = [*lines[:most], "..."] if is_diff else ["...", *lines[-most:]]
    detail = "\n".join(line[: room.line_bytes + 100] for line in lines)
    return replace(problem, message=clip(problem.message, 100 * room.items + 60), detail=detail)


def _worth_telling(position: Position) -> list[Problem]:
    tells_why = position.decision.route in ("backtrack", "missing_tool")
    return [
        problem
        for problem in position.problems
        if problem.code in ("engine_changed", "newer_format")
        or (tells_why and problem.severity == "error" and not problem.detail)
    ]


def _answers(position: Position) -> tuple[dict[str, str], str | None]:
    """The answers that this step builds on, and the question that is open."""
    at = position.workflow.checkpoints.get(position.decision.at or "")
    if not position.workflow.plain:
        return position.answers, None
    if not at or not (position.decision.route == "backtrack" or at.free_answers or position.ask):
        return {}, None
    questions = position.workflow.questions()
    is_interview = any(not question.for_agent for question in at.questions)
    is_feature = bool(position.round and position.round.number > 1 and not is_interview)
    shown = [key for key in position.answers if (key not in questions) == is_feature]
    labelled = {key.replace("_", " ").capitalize(): position.answers[key] for key in shown}
    if position.decision.route not in ("resume", "backtrack"):
        return {}, None
    return labelled, position.ask if is_interview else None


def _block(
    formatter: CommandFormatter,
    position: Position,
    room: OutputBudget,
    problems: list[str],
    *,
    full: bool,
) -> str:
    checkpoints = [claim for claim in position.claims if not claim.parent]
    tasks = [claim for claim in position.claims if claim.parent]
    at = position.workflow.checkpoints.get(position.decision.at or "")
    answers, question = _answers(position)
    return render(
        "resume.md",
        position=position,
        round=position.round,
        route=position.decision.route,
        plain=position.workflow.plain,
        done=[(claim, verdict_of(position, claim)) for claim in checkpoints if claim.claimed],
        remaining=[claim for claim in checkpoints if not claim.claimed],
        tasks=tasks,
        tasks_done=sum(task.claimed for task in tasks),
        task=next((task for task in tasks if task.id == position.decision.task), None),
        doing=at and (at.doing or at.title.lower()),
        problems=problems,
        answers=answers,
        question=question,
        room=room,
        full=full,
    ).strip()
