"""What to do on each route: the next command, the question for a person, and the step's text."""

import shlex

from didp.core.route import Decision, Standing
from didp.core.workflow import COMPLETE, Workflow
from didp.formats.text import decode
from didp.operations.blockers import ADOPTION, AMENDMENT
from didp.operations.options import options_text
from didp.proofs._asking import GATE
from didp.stores.lock import commands_to_approve, drift
from didp.stores.project import Project, reading
from didp.stores.work import Work

RESUME = "didp resume"


def next_step(work: Work, standing: Standing, decision: Decision) -> tuple[str, str | None]:
    if decision.stuck:
        choice = f"Three repairs have failed. Choose: {work.workflow.when_stuck}."
        can_go_back = work.round.number > 1 or work.ledger.playable
        return work.workflow.way_out if can_go_back else "didp approve", choice
    if work.ledger.amending is not None and not drift(work):
        return RESUME, None  # there is nothing to approve before the edits
    if decision.route == "wait":
        gate = standing.open_checkpoint
        findings = standing.blockers or (gate.failing("person") if gate else [])
        asks = [finding.ask for finding in findings if finding.ask]
        approvable = not standing.blockers or asks[0].key in (AMENDMENT, ADOPTION)
        return "didp approve" if approvable else "didp restore", " ".join(a.question for a in asks)
    if decision.route == "continue":
        return start_command(work.workflow, first=False), work.workflow.ask_continue
    if decision.route != "resume":
        return RESUME, None
    unmet = standing.open_checkpoint.failing("artifact") if standing.open_checkpoint else []
    for problem in (finding.problem for finding in unmet):
        # The merge itself ends the round; an `advance` would leave one more change to commit.
        if problem and problem.code == "not_merged":
            return RESUME, problem.ask or None
    return open_step(work, decision, confirm=not unmet)


def open_step(work: Work, decision: Decision, *, confirm: bool = False) -> tuple[str, str | None]:
    if decision.task:
        return f"didp task done {shlex.quote(decision.task)}", None
    answers, checkpoint = work.answers(), work.checkpoint(decision.at or "")
    for question in checkpoint.questions:
        if question.key not in answers and not question.for_agent:
            return f"didp answer {question.key} '<answer>'", question.ask
    return "didp advance", checkpoint.confirm if confirm else None


def start_command(workflow: Workflow, first: bool = True) -> str:
    """In single quotes, since a shell runs the backticks and `$` between double ones."""
    return "didp start" if first and workflow.first_title else "didp start '<goal>'"


def instructions_for(work: Work, standing: Standing, decision: Decision) -> str:
    def step(*names: str | None) -> str:
        texts = (step_text(work.project, work.workflow, name) for name in names if name)
        return next((text for text in texts if text), "")

    if standing.blockers:
        return step("amend") if work.ledger.amending is not None else ""
    if decision.stuck or decision.route == "missing_tool":
        return step("stuck" if decision.stuck else "missing_tool")
    if decision.route == "resume" and _is_approved(work, standing):
        return "A person has approved this step as it stands. Change nothing, and go on."
    if decision.rebuild:
        return step(*(id for id in work.workflow.builds if id in work.sequence), decision.at)
    return step("repair" if decision.route == "repair" else None, decision.at or COMPLETE)


def _is_approved(work: Work, standing: Standing) -> bool:
    gate = standing.open_checkpoint
    asked = f"{standing.current}:{GATE}" in work.ledger.approvals
    return asked and gate is not None and gate.verdict in ("holds", "attested")


def step_text(project: Project, workflow: Workflow, name: str) -> str:
    path = f"{project.skill_folder(workflow)}/steps/{name}.md"
    # Not through `files`: a skill folder may be a link to a place outside the project.
    with reading(path):
        place = project.root / path
        return decode(place.read_bytes()).text.strip() if place.is_file() else ""


def notices_for(work: Work, standing: Standing, decision: Decision) -> list[str]:
    notices = []
    task = standing.open_task
    if decision.route == "resume" and task and task.verdict == "holds":
        notices.append(f"The proofs of {task.id} already hold. If its work is finished, record it.")
    if decision.rebuild:
        notices.append("Two repairs have failed. Do not patch again: rebuild that part afresh.")
    at_lock = decision.at == work.checkpoint_with(proof="locked") and not standing.blockers
    relocking = any(f.ask and f.ask.key in (AMENDMENT, ADOPTION) for f in standing.blockers)
    if decision.route == "wait" and (at_lock or relocking):
        notices.append(commands_to_approve(work))
    if decision.route == "continue" and work.workflow.ranks_options:
        notices.append(options_text(work))
    if work.round.replan and standing.current:
        notices.append(f"Replanning, because: {work.round.replan_reason}")
    return notices
