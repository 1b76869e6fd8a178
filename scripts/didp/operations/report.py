"""Where the work stands and what to do next: the answer of every helper and every verb."""

import shlex
from dataclasses import dataclass, field, replace

from didp.core.claims import Claim
from didp.core.problems import Problem
from didp.core.round import Round
from didp.core.route import Decision, Standing, decide
from didp.core.workflow import COMPLETE, Workflow
from didp.formats.text import decode
from didp.operations.assess import assess
from didp.operations.blockers import ADOPTION, AMENDMENT
from didp.operations.findings import problems_and_todo, warnings_of
from didp.operations.options import options_text
from didp.operations.session import Session, Slot
from didp.proofs._asking import GATE
from didp.stores.lock import commands_to_approve, drift
from didp.stores.project import Project, reading
from didp.stores.work import Work

RESUME = "didp resume"


@dataclass(frozen=True)
class Report:
    workflow: Workflow
    decision: Decision
    next: str  # a command
    ask: str | None = None  # what a person has to decide before that command
    round: Round | None = None
    phase: str | None = None
    claims: list[Claim] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    todo: list[Problem] = field(default_factory=list)  # what the open step still lacks
    read: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    instructions: str = ""
    notices: list[str] = field(default_factory=list)
    uncommitted: list[str] = field(default_factory=list)
    sound: bool = True  # no claim is false, and no tool is missing
    needs_flag: bool = False  # its commands are ambiguous without `--workflow`

    def as_glance(self) -> "Report":
        """For those who only look: the way to the instructions is `resume`."""
        return (
            self
            if self.decision.route in ("wait", "recover")
            else replace(self, next=RESUME, ask=None)
        )


def report(session: Session, slot: Slot, standing: Standing | None = None) -> Report:
    wanted = session.workflow_to_start(slot)
    is_other = bool(session.request.workflow) and wanted != slot.workflow and not slot.under_way
    if slot.error:
        found = Report(wanted, Decision("recover"), "didp recover", problems=slot.error.problems)
        found = replace(found, sound=False, instructions=_step(session.project, wanted, "recover"))
    elif slot.work is None or is_other:
        _ = session.project.config  # a mistake in it is best heard of before the work begins
        ask = None if wanted.first_title else wanted.ask_start
        found = Report(wanted, Decision("start"), _start_command(wanted), ask)
        found = replace(
            found, read=wanted.read, instructions=_step(session.project, wanted, "start")
        )
    else:
        found = _of_round(slot.work, standing or assess(slot.work, session.checks))
    if wanted.needs_node and found.decision.route == "start":
        from didp.engines.node import node_problem

        if problem := node_problem():
            found = replace(found, notices=[f"{problem.message} {problem.fix}"])
    unasked = session.unasked_slot
    implied = unasked.workflow if unasked.under_way else session.usual_workflow(unasked)
    asked = session.request.workflow is not None
    return replace(
        found, needs_flag=len(session.active) > 1 or (asked and implied != found.workflow)
    )


def after_backtrack(session: Session, found: Standing) -> Report:
    """The corrected claims, with the route and the reasons that led to the correction."""
    before, after = report(session, session.slot, found), report(session, session.slot)
    same_place = (before.decision.at, before.decision.task) == (
        after.decision.at,
        after.decision.task,
    )
    withdrawn = [
        replace(p, fix="Redo this step.") if p.severity == "error" else p for p in before.problems
    ]
    corrected = replace(after, decision=before.decision, problems=withdrawn, todo=[], sound=False)
    if not same_place:
        return replace(corrected, next=RESUME, ask=None, instructions="")
    if after.decision.route == "wait":
        return corrected
    # What was put back has been confirmed before, so only an open question is asked.
    step, ask = _open_step(session.work, before.decision)
    return replace(corrected, next=step, ask=ask)


def _of_round(work: Work, standing: Standing) -> Report:
    decision = decide(standing)
    problems, todo = problems_and_todo(work, standing, decision)
    step, ask = _next(work, standing, decision)
    checkpoint = work.workflow.checkpoints.get(decision.at or COMPLETE)
    names = [*work.workflow.read, work.store.path, *(checkpoint.read if checkpoint else ())]
    failed = [
        c for c in standing.claims if (c.claimed and c.verdict == "fails") or c.failing("tool")
    ]
    overclaimed = work.round.complete and standing.current is not None
    return Report(
        work.workflow,
        decision,
        step,
        ask,
        round=work.round,
        phase=work.store.phase(work.round)
        if standing.current or not work.store.linear
        else COMPLETE,
        claims=standing.claims,
        problems=[*problems, *warnings_of(work, standing)],
        todo=todo,
        read=[path for name in names if work.files.exists(path := work.place(name))],
        answers=work.answers(),
        instructions=work.place(_instructions(work, standing, decision)),
        notices=[*work.notices, *_notices(work, standing, decision)],
        sound=not (failed or standing.blockers or overclaimed or decision.route == "repair"),
    )


def _next(work: Work, standing: Standing, decision: Decision) -> tuple[str, str | None]:
    if decision.stuck:
        choice = f"Three repairs have failed. Choose: {work.workflow.when_stuck}."
        return work.workflow.way_out if work.round.number > 1 else "didp approve", choice
    if work.ledger.amending is not None and not drift(work):
        return RESUME, None  # there is nothing to approve before the edits
    if decision.route == "wait":
        gate = standing.open_checkpoint
        findings = standing.blockers or (gate.failing("person") if gate else [])
        asks = [finding.ask for finding in findings if finding.ask]
        approvable = not standing.blockers or asks[0].key in (AMENDMENT, ADOPTION)
        return "didp approve" if approvable else "didp restore", " ".join(a.question for a in asks)
    if decision.route == "continue":
        return _start_command(work.workflow, first=False), work.workflow.ask_continue
    if decision.route != "resume":
        return RESUME, None
    unmet = standing.open_checkpoint.failing("artifact") if standing.open_checkpoint else []
    for problem in (finding.problem for finding in unmet):
        # The merge itself ends the round; an `advance` would leave one more change to commit.
        if problem and problem.code == "not_merged":
            return RESUME, problem.ask or None
    return _open_step(work, decision, confirm=not unmet)


def _open_step(work: Work, decision: Decision, *, confirm: bool = False) -> tuple[str, str | None]:
    if decision.task:
        return f"didp task done {shlex.quote(decision.task)}", None
    answers, checkpoint = work.answers(), work.checkpoint(decision.at or "")
    for question in checkpoint.questions:
        if question.key not in answers and not question.for_agent:
            return f"didp answer {question.key} '<answer>'", question.ask
    return "didp advance", checkpoint.confirm if confirm else None


def _start_command(workflow: Workflow, first: bool = True) -> str:
    """In single quotes, since a shell runs the backticks and `$` between double ones."""
    return "didp start" if first and workflow.first_title else "didp start '<goal>'"


def _instructions(work: Work, standing: Standing, decision: Decision) -> str:
    def step(*names: str | None) -> str:
        texts = (_step(work.project, work.workflow, name) for name in names if name)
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


def _step(project: Project, workflow: Workflow, name: str) -> str:
    path = f"{project.skill_folder(workflow)}/steps/{name}.md"
    # Not through `files`: a skill folder may be a link to a place outside the project.
    with reading(path):
        place = project.root / path
        return decode(place.read_bytes()).text.strip() if place.is_file() else ""


def _notices(work: Work, standing: Standing, decision: Decision) -> list[str]:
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
