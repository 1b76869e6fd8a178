"""What a conversation is told: one step of the work, or its review."""

from didp.engine.position import Position
from didp.engine.session import Request, Session, change
from didp.review.brief import reviewers_text
from didp.review.opening import brief_of_open_review, open_review
from didp.review.proof import STEP
from didp.system.resources import render
from didp.views.block import full_block
from didp.views.formatter import LAUNCHER, CommandFormatter


def prompt_for(
    request: Request, position: Position, agent: str, checks: list[str], failure: list[str]
) -> str:
    """It opens a review that is due. `failure` is how this step's last conversation ended."""
    formatter = CommandFormatter(LAUNCHER)
    if position.inner_step != STEP.name:
        block, task = full_block(formatter, position), position.decision.task
        return render(
            "agents/run_prompt.md", block=block, task=task, failure=failure, checks=checks
        )

    def begin(session: Session) -> str:
        reviewer = f"{agent}, in a conversation of its own"
        return brief_of_open_review(session) or open_review(session, reviewer)

    _, brief = change(request, begin, "all")
    return reviewers_text(formatter, brief)
