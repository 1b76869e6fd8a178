"""A promise whose test is changed no longer says what its words do, so it ends or is reworded."""

from contextlib import suppress
from dataclasses import replace

from didp.engine.model.claims import Finding, Weakness, weak
from didp.engine.proofs.asking import approval
from didp.engine.proofs.context import ProofContext
from didp.iteration.changes import changes_since_lock
from didp.iteration.iteration import Iteration
from didp.iteration.proofs.old_tests import diff_of
from didp.iteration.provers import prover_for
from didp.promises.changes import RETIRE
from didp.promises.records import Promise
from didp.proving.change import BaselineUnavailable, Change
from didp.proving.paths import is_test
from didp.proving.terms import Command
from didp.proving.verdict import ChangedTests
from didp.system.globs import compile_globs
from didp.text.escaping import clip

_FIX = (
    "Put the test back, or ask the person: their yes retires the promise. If it lives on, first "
    "give it its words, new or the same: `didp promises --reword <id> '<words>'`."
)


def ends_of_promises(context: ProofContext[Iteration], promises: list[Promise]) -> list[Finding]:
    """A question for each of these that fails with its tests as they were."""
    findings = []
    with suppress(BaselineUnavailable):  # the proof `old_tests` says so
        change = changes_since_lock(context.work)
        for promise in (each for each in promises if _has_a_changed_file(each, change)):
            commands = [Command("of a promise", line) for line in promise.checks]
            changed = prover_for(context, change, commands).changed_tests(commands, [])
            if changed is None:
                findings.append(weak(Finding("unchecked")))
            elif changed.reasons and _is_about(promise, changed):
                findings.append(_question(context, promise, changed))
    return findings


def _has_a_changed_file(promise: Promise, change: Change) -> bool:
    own = compile_globs(promise.files)
    with_its_tests = {test.partition("::")[0] for test in promise.tests}
    return any(
        path in with_its_tests
        or any(path in line for line in promise.checks)
        or (is_test(path) and own.match(path))
        for path, before in change.before.items()
        if before
    )


def _is_about(promise: Promise, changed: ChangedTests) -> bool:
    """Promises may share a command, so where their single tests are known, those decide."""
    if not changed.edited or not promise.tests:
        return True
    return not {*changed.edited, *changed.diffs}.isdisjoint(promise.tests)


def _question(context: ProofContext[Iteration], promise: Promise, changed: ChangedTests) -> Finding:
    named = f'the promise {promise.id} ("{clip(promise.text, 200)}")'
    what, subject = f"{RETIRE}{promise.id}", f"retiring {named}, whose test was changed"
    found = approval(context, what, changed.digest, subject, comes_first=True, lasts=False)
    found = replace(found, evidence={**found.evidence, "bent": subject, "diffs": changed.diffs})
    if found.passes or not found.problem:
        return found
    message = f"the test of {named} was changed, so its words may no longer be true"
    problem = replace(
        found.problem, code="promise_changed", message=message, fix=_FIX, detail=diff_of(changed)
    )
    advice = problem.with_fix("Use `didp promises --retire` or `didp promises --reword`.")
    return weak(replace(found, problem=problem), Weakness(replace(advice, ask="")))
