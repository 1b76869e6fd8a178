"""Proofs about the spec and the plan, before the work begins."""

import re
from collections.abc import Iterator

from didp.engine.model.claims import HOLDS, Finding, unmet, weak
from didp.engine.model.document import FILE_PROOFS, PROOF_FIELDS, Document
from didp.engine.model.events import Recovered, of_type
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, flaw, is_gone, only_a_warning
from didp.iteration.iteration import Iteration
from didp.iteration.order import order_flaws
from didp.system.globs import overlap
from didp.system.problems import Problem

_SENTENCE = re.compile(
    r"(?=.*\b(the|that|is|are|it|should|must|sure|pass(es)?|works?|returns|prints|shows|and)\b|[A-Z])"
    r"(?!(echo|grep|printf|rg) )[^\W\d_]+( [\w,()'’]+)+\.?"
)
_PATH_WITH_REMARK = re.compile(r"\s(\(.*\)$|[-–—#] )")
_LISTS = {
    "acceptance": ("{spec}", "Acceptance", "- A1 What a user can observe"),
    "tasks": ("{plan}", "Tasks", "- T1 What to do"),
}


def listed(context: ProofContext[Iteration], names: list[str]) -> list[Finding]:
    """The spec or the plan has such items, and each can be read."""
    findings: list[Finding] = []
    for name in names:
        place, title, example = _LISTS[name]
        path = context.work.place(place)
        document = context.work.project.document(path)
        if document is None or not any(heading.filled for heading in document.sections(title)):
            continue  # the proof `section` says so
        flaws = [flaw(path, each.line, each.cause, each.fix) for each in document.flaws]
        # Locked text cannot be corrected without an amendment, so its flaws stop nothing.
        is_agreed = context.work.is_locked and context.work.ledger.amending is None
        findings += map(only_a_warning, flaws) if is_agreed else flaws
        if not getattr(document, name) and not document.flaws:
            cause, line = f"the section {title} has no items", document.sections(title)[0].line
            findings.append(
                flaw(path, line, cause, f"List them like `{example}`.", "section_empty")
            )
    return findings or [HOLDS]


def locked(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    """A lock was taken on the way out of this checkpoint."""
    # Whether the text still matches is for a person to settle, so it is no part of this claim.
    if context.work.ledger.lock or not context.claimed:
        return [HOLDS]
    fix = "Run `didp resume` to go back to where the lock is taken."
    return [unmet(Problem("not_locked", "the spec and the plan were never locked", fix))]


def traceable(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    """Each acceptance item has a proof and a task, and each task has a proof."""
    work = context.work
    spec, plan = (work.project.document(work.place(name)) for name in ("{spec}", "{plan}"))
    if not spec or not plan:
        return [HOLDS]
    findings = list(_gaps(work, spec, plan))
    if work.is_locked and work.ledger.amending is None:
        return [only_a_warning(finding) for finding in findings] or [HOLDS]
    findings += (
        flaw(work.place("{plan}"), each.line, each.cause, each.fix, "bad_order")
        for each in order_flaws(plan.tasks)
    )
    findings += map(weak, _slips(work, spec, plan))
    # Later on, and after a lost lock, these hold because the work has been done.
    if not (context.claimed or work.ledger.lock or _was_recovered(work)):
        findings += _true_already(work, plan)
    return findings or [HOLDS]


def _was_recovered(work: Iteration) -> bool:
    return bool(of_type(work.journal.events, Recovered))


def _true_already(work: Iteration, plan: Document) -> Iterator[Finding]:
    """Proofs that would hold with no work done."""
    earlier: dict[str, list[str]] = {"creates": [], "deletes": []}
    place = work.place("{plan}")
    for task in plan.tasks:
        for path in task.get("deletes"):
            if is_gone(work, path) and not any(overlap(path, p) for p in earlier["creates"]):
                cause = f"{task.id} is to delete {path}, which is not there"
                yield flaw(place, task.line, cause, "Correct the path.", "proves_nothing")
        paths = task.get("creates")
        if [name for name in PROOF_FIELDS if task.get(name)] == ["creates"] and not any(
            absence(work, path) or any(overlap(path, p) for p in earlier["deletes"])
            for path in paths
        ):
            cause = f"{task.id} is to create {', '.join(paths)}, which is there already"
            fix = "Write `changes:` instead, or add a `check:`."
            yield flaw(place, task.line, cause, fix, "proves_nothing")
        for kind, named in earlier.items():
            named += task.get(kind)


def _gaps(work: Iteration, spec: Document, plan: Document) -> Iterator[Finding]:
    spec_path, plan_path = work.place("{spec}"), work.place("{plan}")
    covered = {id for task in plan.tasks for id in task.get("covers")}
    for item in spec.acceptance:
        if not item.commands and not item.get("manual"):
            fix = "Add a `check:` line with a command under it, or `manual:` with the reason."
            yield flaw(spec_path, item.line, f"{item.id} has no proof", fix, "no_proof")
        if item.id not in covered:
            fix = "Add it to a task's `covers:` line in the plan."
            yield flaw(spec_path, item.line, f"no task covers {item.id}", fix, "not_covered")
    known = {item.id for item in spec.acceptance}
    for task in plan.tasks:
        if not any(task.get(name) for name in PROOF_FIELDS):
            fix = f"Add one of {', '.join(PROOF_FIELDS)} under it."
            yield flaw(plan_path, task.line, f"{task.id} has no proof", fix, "no_proof")
        for id in (id for id in task.get("covers") if id not in known):
            cause = f"{task.id} covers {id}, which the spec does not have"
            yield flaw(plan_path, task.line, cause, "Correct the id.", "unknown_item")
        for path in (path for name in FILE_PROOFS for path in task.get(name)):
            if not work.files.is_inside(path):
                cause = f"{path} leads out of the project"
                yield flaw(plan_path, task.line, cause, "Use a path inside it.", "path_outside")


def _slips(work: Iteration, spec: Document, plan: Document) -> Iterator[Finding]:
    """What could be locked as it is, and would then prove nothing or never hold."""
    for role, document in (("{spec}", spec), ("{plan}", plan)):
        place = work.place(role)
        yield from (
            flaw(place, each.line, each.cause, each.fix, "slip") for each in document.doubts
        )
        for entry in (*document.acceptance, *document.tasks):
            for line in filter(_SENTENCE.fullmatch, entry.commands):
                fix = "Write a command in backticks, or `manual:` if only a person can judge it."
                yield flaw(
                    place, entry.line, f"the check of {entry.id} is a sentence: {line}", fix, "slip"
                )
    created = [path for task in plan.tasks for path in task.get("creates")]
    for task in (task for task in plan.tasks if task.id not in work.round.tasks_done):
        for kind, path in ((name, p) for name in FILE_PROOFS for p in task.get(name)):
            if not work.files.is_inside(path) or not is_gone(work, path):
                continue
            if _PATH_WITH_REMARK.search(path):
                cause, fix = f"`{path}` is read as one path", "Put the remark on a line of its own."
                yield flaw(work.place("{plan}"), task.line, cause, fix, "slip")
            elif kind == "changes" and not any(overlap(path, other) for other in created):
                cause = (
                    f"{task.id} has to change {path}, which is not there and which no task creates"
                )
                yield flaw(
                    work.place("{plan}"),
                    task.line,
                    cause,
                    "Correct it, or write `creates:`.",
                    "slip",
                )
