"""`promises`: the work keeps what earlier iterations promised.

Nobody can tell which files a shell command depends on, so any change could affect any promise.
The changed files only decide which commands run first.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from didp.engine.model.claims import HOLDS, Finding, Weakness, attested, weak
from didp.engine.proofs.asking import approval
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import shell_finding
from didp.iteration.changes import own_changes, work_files
from didp.iteration.iteration import Iteration
from didp.promises.blame import EXCUSED, failed_before
from didp.promises.book import by_command, read_book, with_checks
from didp.promises.changed_tests import ends_of_promises
from didp.promises.changes import RETIRE, requested_changes
from didp.promises.records import Promise, new_checks
from didp.promises.registry import CheckReplaced
from didp.proving.change import BaselineUnavailable
from didp.proving.checks import Checks
from didp.system.globs import compile_globs, is_pattern
from didp.system.problems import Problem, warning
from didp.text.escaping import clip, listed, markdown_code
from didp.text.naming import digest

_MOST_ON_RESUME = 10  # commands; `advance` and `validate` run all
_LAST = "promises/last"
_UNKNOWN = weak(Finding("unchecked"))
_WAYS_ON = (
    "Mend the code. If its test was only renamed: `didp promises --set-check <id> '<command>'`. "
    "If it is meant to end: `didp promises --retire <id> --reason '<why>'`. A person approves it."
)


@dataclass(frozen=True)
class _Last:
    """What the last look found, so that `status` need not read every record."""

    about: str
    findings: list[Finding]


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    work = context.work
    moved = new_checks(work.events())
    commands = {id: event.command for id, event in moved.items()}
    spec = work.locked_document("spec")
    ended = [id for item in (spec.acceptance if spec else ()) for id in item.get("supersedes")]
    approvals = work.ledger.approvals
    requested = requested_changes(work.events(), approvals)
    ended += requested.retired

    def about() -> str:
        let_go = {key: value for key, value in approvals.items() if f":{RETIRE}" in key}
        terms = [work.round.id, work.ledger.waivers, commands, ended, requested.reworded, let_go]
        return digest([work.tree.fingerprint([]), work.tree.digest_of_line_ends([]), *terms])

    if context.checks.effort != "none":
        findings = _look(context, commands, ended, [*commands, *requested.reworded])
        work.project.cache.store(_LAST, asdict(_Last(about(), findings)))
    elif (last := work.project.cache.load_as(_LAST, _Last)) and last.about == about():
        findings = last.findings
    else:
        findings = [_UNKNOWN]
    return [*findings, *(_new_check(context, event) for event in moved.values())]


def _look(
    context: ProofContext[Iteration],
    commands: dict[str, str],
    ended: list[str],
    restated: list[str],
) -> list[Finding]:
    """`restated` are those whose command or words a person is asked about in any case."""
    work = context.work
    book = read_book(work.project, work.round.id)
    promises = [each for each in with_checks(book.standing, commands) if each.id not in ended]
    findings = [Finding("holds", problem) for problem in book.problems]
    waivers = work.ledger.waivers
    findings += [attested(f"waived: {waivers[p.id]}", p.id) for p in promises if p.id in waivers]
    promises = [each for each in promises if each.id not in waivers]
    findings += ends_of_promises(context, [each for each in promises if each.id not in restated])
    near = _near(work, promises)
    promises.sort(key=lambda each: (each.id not in commands, each.id not in near))

    not_kept: set[str] = set()
    groups, only_looking = by_command(promises), replace(context, checks=Checks("none"))
    for number, (command, group) in enumerate(groups.items()):
        can_wait = context.checks.effort == "quick" and number >= _MOST_ON_RESUME
        found = _run(only_looking if can_wait else context, command, group)
        if found:
            not_kept.update(each.id for each in group)
        if found and found not in findings:
            findings.append(found)
    kept = {each.id for group in groups.values() for each in group} - not_kept
    # Named, so that their failed repairs are forgotten.
    findings += [Finding("holds", check=id) for id in work.ledger.failures if id in kept]
    if kept:
        count = f"{len(kept)} promises" if len(kept) > 1 else "1 promise"
        findings.append(Finding("holds", evidence={"check": count}))
    if by_eye := [each.id for each in promises if each.manual and each.id in near]:
        message = f"this work changes files of promises that no command checks: {listed(by_eye, 4)}"
        fix = "Read them with `didp promises`, and see that they still hold."
        findings.append(Finding("holds", warning("promise_by_eye", message, fix)))
    return findings or [HOLDS]


def _near(work: Iteration, promises: list[Promise]) -> set[str]:
    """Those whose tasks or commands name a file that this work has changed."""
    changed: list[str] = []
    with suppress(BaselineUnavailable):
        changed = work_files(work, own_changes(work)) if promises else []
    named = {path for each in promises for path in each.files}
    touched = {path for path in named if _takes_in(path, changed)}
    return {
        each.id
        for each in promises
        if touched.intersection(each.files)
        or any(path in command for command in each.checks for path in changed)
    }


def _takes_in(planned: str, changed: list[str]) -> bool:
    if is_pattern(planned):  # compiling thousands of plain paths would take seconds
        return any(map(compile_globs([planned]).match, changed))
    return any(f"{path}/".startswith(f"{planned.rstrip('/')}/") for path in changed)


def _run(context: ProofContext[Iteration], command: str, group: list[Promise]) -> Finding | None:
    """None if it passes."""
    work, first = context.work, group[0]
    check = work.config.check_for(command)
    found = shell_finding(context, first.id, check)
    if found.verdict == "holds":
        return None
    if found.verdict == "unchecked" or not found.problem:
        return weak(found, Weakness()) if found.problem else _UNKNOWN
    ids = listed([each.id for each in group], 3)
    how = found.problem.message.removeprefix(f"{first.id}: ")
    is_own_command = first.id in new_checks(work.events())
    if not is_own_command and failed_before(context, check, found):
        message = f"a promise was broken before this work, and still is: {ids}: {how}"
        problem = warning("promise_broken_before", message, "Tell the person. It stops nothing.")
        evidence = {"attested": f"broken before this work: {ids}", EXCUSED: command}
        return Finding("holds", problem, check=first.id, evidence=evidence)
    message = f"a promise is broken: {ids} ({clip(first.text, 140)}): {how}"
    problem = Problem("promise_broken", message, _WAYS_ON, detail=found.problem.detail)
    evidence = {"attested": f"left broken by this work: {ids}"}
    return weak(replace(found, problem=problem, cause="command"), Weakness(problem, evidence))


def _new_check(context: ProofContext[Iteration], event: CheckReplaced) -> Finding:
    """Any command could be put there, and only a person can tell that it is the same test."""
    was = ", ".join(map(markdown_code, event.was)) or "none"
    subject = f"{markdown_code(event.command)} as the check of {event.promise} (it was {was})"
    asked = approval(context, f"check of {event.promise}", event.command, subject, lasts=False)
    evidence = {"attested": f"nobody was asked to approve {subject}"}
    return weak(asked, Weakness(evidence=evidence, verdict="attested"))
