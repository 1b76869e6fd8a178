"""`acceptance`: each item of the locked spec is shown, kept or approved."""

from contextlib import suppress
from dataclasses import replace

from didp.engine.model.claims import PROVEN, Finding, Weakness, attested, strength_of, unmet, weak
from didp.engine.model.config import Check
from didp.engine.model.document import Entry
from didp.engine.proofs.asking import approval
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell import shell_finding
from didp.engine.replay.past import Forgotten, Past
from didp.iteration.changes import listed, work_files
from didp.iteration.iteration import Iteration
from didp.iteration.strength import Weighed, weigh, with_strength
from didp.system.problems import Problem, as_warning, warning
from didp.text.escaping import markdown_code

_OTHER_WAYS = (
    "If the behaviour was there before, amend the item to `keeps:`. "
    "Failing that, a person can waive it."
)


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    spec = context.work.locked_document("spec")
    if spec is None:
        return [Finding("unchecked")]
    findings = []
    for item in spec.acceptance:
        runs = [shell_finding(context, item.id, Check(command)) for command in item.commands]
        all_pass = runs and all(finding.verdict == "holds" for finding in runs)
        findings += _weighed(context, item, runs) if all_pass else runs
        if item.get("manual"):
            findings.append(_seen_by_a_person(context, item))
    return findings or [attested("the spec lists no acceptance items that didp can read")]


def _weighed(context: ProofContext[Iteration], item: Entry, runs: list[Finding]) -> list[Finding]:
    is_keeps = [False] * len(item.get("check")) + [True] * len(item.get("keeps"))
    weights = [
        weigh(context, item.id, line, keeps=keeps)
        for line, keeps in zip(item.commands, is_keeps, strict=True)
    ]
    findings = [with_strength(run, weight) for run, weight in zip(runs, weights, strict=True)]
    if strength_of(findings) in PROVEN or item.get("manual"):
        return findings
    line, weight = next(
        pair for pair in zip(item.commands, weights, strict=True) if pair[1].gap != "none"
    )
    if weight.gap == "awaits a person":
        return findings  # the proof `old_tests` asks
    return [*findings, _gap(context, item, line, weight)]


def _gap(context: ProofContext[Iteration], item: Entry, line: str, weight: Weighed) -> Finding:
    """Report why an item that passes is not proven."""
    work = context.work
    evidence = {"gap": weight.gap, "about": item.id}
    if weight.gap == "not replayed":
        return weak(Finding("unchecked", check=item.id, evidence=evidence), Weakness())
    message = f"{item.id} is not proven: {markdown_code(line)} passes, but {weight.why}"
    if weight.gap == "weak":
        problem = Problem("not_shown", message, f"{weight.fix} {_OTHER_WAYS}")
        return weak(replace(unmet(problem), check=item.id, evidence=evidence))
    problem = Problem("no_replay", message, "Remove that cause if you can.")
    # Another clone may lack what a replay needs, after the replay was made where the work was done.
    what = f"{item.id} unreplayed"
    was_asked = f"{context.checkpoint}:{what}" in work.ledger.approvals
    if context.checkpoint in work.ledger.passed and not was_asked:
        return Finding("holds", as_warning(problem), check=item.id, evidence=evidence)
    subject = f"{item.id} as met, though its check could not be replayed ({item.title})"
    asked = approval(context, what, [item.title, item.fields], subject)
    asked = replace(asked, check=item.id, evidence=asked.evidence | evidence)
    if asked.problem:
        fix = f"{problem.fix} Otherwise: {asked.problem.fix}"
        question = replace(asked.problem, code=problem.code, message=message, fix=fix)
        asked = replace(asked, problem=question)
    return weak(asked, Weakness(problem, evidence))


def _seen_by_a_person(context: ProofContext[Iteration], item: Entry) -> Finding:
    work = context.work
    found = approval(
        context, item.id, [item.title, item.fields], f"{item.id} as met ({item.title})"
    )
    found = replace(found, check=item.id, evidence={**found.evidence, "about": item.id})
    seen = work.ledger.at_approval.get(f"{context.checkpoint}:{item.id}")
    with suppress(Forgotten):
        if found.passes and seen and (paths := work_files(work, Past(work, seen))):
            message = f"since a person approved {item.id}, these have changed: {listed(paths)}"
            fix = "Tell them, and ask whether they want to look again."
            return replace(found, problem=warning("changed_since_approval", message, fix))
    return found
