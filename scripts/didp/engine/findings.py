"""Sort what the proofs found into problems, work still to do, and warnings."""

from dataclasses import replace

from didp.engine.model.route import Assessment, Decision, asked_together
from didp.engine.storage.loaded_round import LoadedRound
from didp.engine.transitions import blocker_problems
from didp.system.problems import Problem, warning


def problems_and_todo(
    work: LoadedRound, assessment: Assessment, decision: Decision
) -> tuple[list[Problem], list[Problem]]:
    """That an open step is not finished is no problem. That its command fails is one."""
    problems, todo = blocker_problems(assessment), []
    if assessment.blockers:
        return problems, []
    gate = assessment.open_checkpoint
    question = asked_together(gate.failing("person")) if gate and decision.route == "wait" else {}
    for claim in assessment.claims:
        for finding in claim.findings or ():
            if finding.passes or not finding.problem:
                continue
            asked_now = finding.ask in question
            ran = finding.cause == "tool" or (finding.cause == "command" and not claim.parent)
            ran |= "gap" in finding.evidence or "bent" in finding.evidence  # a replay found it
            if claim.claimed or asked_now or ran:
                red_phase = claim.parent and assessment.open_task and finding.cause == "command"
                problems.append(_red_phase(finding.problem) if red_phase else finding.problem)
            elif finding.problem.code != "tasks_open":
                todo.append(finding.problem)
    if decision.stuck:
        message = f"{decision.stuck} still fails after three repairs"
        fix = "Ask the person how to go on. `didp approve` allows more attempts."
        problems.insert(0, Problem("repairs_used_up", message, fix))
    return list(dict.fromkeys(problems)), todo


def warnings_of(work: LoadedRound, assessment: Assessment) -> list[Problem]:
    warnings = list(work.store.warnings)
    findings = (finding for claim in assessment.claims for finding in claim.findings or ())
    warnings += [finding.problem for finding in findings if finding.passes and finding.problem]
    if work.round.complete and assessment.current:
        message = f"{work.store.path} says Complete, but a box is open"
        warnings.append(warning("status_wrong", message, "Run `didp resume` to correct it."))
    if assessment.current:
        warnings += work.kind.warnings(work)
    return warnings


def _red_phase(problem: Problem) -> Problem:
    fix = "If this is a new test for the open task, go on. It has to pass before that task is done."
    return replace(problem, fix=fix)
