"""`old_tests`: the tests that the work began with still pass, or a person has seen why not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher, unified_diff
from functools import lru_cache
from typing import NamedTuple

from didp.engine.model.claims import HOLDS, Finding, Weakness, weak
from didp.engine.model.events import Started, of_type
from didp.engine.proofs.asking import approval
from didp.engine.proofs.check_runner import Checks
from didp.engine.proofs.context import ProofContext
from didp.engine.registry import Role
from didp.engine.replay.past import Forgotten
from didp.engine.replay.runs import version_of
from didp.engine.replay.shell import shell_replay
from didp.iteration.changes import changes_since_lock, listed, planned
from didp.iteration.iteration import Iteration
from didp.system.globs import compile_globs
from didp.system.naming import digest
from didp.system.problems import Problem, warning

_DIFF_LINES = 40
_MOST_FILES = 8  # that are named once those lines are used up
_KEY = "old tests"
_FIX = (
    "Put the test back, and mend the code instead. If the test is truly out of date, show the "
    "person this diff and stop. Only they run `didp approve`."
)


class Bent(NamedTuple):
    """What has happened to the old tests that a person has to judge."""

    reasons: Sequence[str] = ()
    diffs: Mapping[str, list[str]] = {}  # by path
    digest: str = ""  # of what was taken out or reworded, so that a new test asks nobody again
    is_settled: bool = True  # False: a replay has no result yet
    doubt: str = ""  # why they could not be examined


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    bent = examine(context)
    if bent.doubt:
        return [_in_doubt(context, bent.doubt)]
    if not bent.is_settled:
        return [weak(Finding("unchecked"))]
    if not bent.reasons:
        return [HOLDS]
    reasons = "; ".join(bent.reasons[:4])
    found = approval(
        context, _KEY, bent.digest, f"the change to the old tests ({reasons})", lasts=False
    )
    found = replace(found, evidence={**found.evidence, "bent": reasons, "diffs": bent.diffs})
    if found.passes or not found.ask:
        return [found]
    message = f"an old test was changed: {reasons}"
    diff = "\n".join(
        "\n".join([f"--- {path} (before)", f"+++ {path}", *lines])
        for path, lines in bent.diffs.items()
    )
    problem = Problem(
        "test_changed", message, _FIX, detail=diff, ask=found.ask.question, next="didp approve"
    )
    advice = replace(problem.with_fix("Show the person this diff."), ask="")
    return [weak(replace(found, problem=problem), Weakness(advice, found.evidence))]


def _in_doubt(context: ProofContext[Iteration], why: str) -> Finding:
    message = f"didp cannot tell whether the old tests still pass: {why}"
    advice = warning("no_replay", message, "Read the tests' diff yourself.")
    if context.checkpoint in context.work.ledger.passed:
        found = Finding("holds", advice)
    else:
        found = approval(context, "unreplayed", why, f"the tests as they are ({message})")
    if any(event.snapshot for event in of_type(context.work.events(), Started)):
        return weak(found, Weakness(advice))
    # Work that was kept by hand or recovered has no snapshot, so nothing was lost to warn of.
    return weak(found, Weakness(evidence={"why": why}))


def awaits_a_person(context: ProofContext[Iteration]) -> bool | None:
    """None if that is not known yet."""
    work, bent = context.work, examine(context)
    key = f"{work.checkpoint_with(Role.OLD_TESTS)}:{_KEY}"
    if not bent.is_settled:
        return None
    return bool(bent.reasons) and work.ledger.approvals.get(key) != digest(bent.digest)


def examine(context: ProofContext[Iteration]) -> Bent:
    work = context.work
    return _examine(work, context.checks, (work.tree.looks, len(work.events())))


@lru_cache(maxsize=1)  # each item and each task asks
def _examine(work: Iteration, checks: Checks, moment: tuple[int, int]) -> Bent:
    """`moment` changes with the files and with the journal, so that no old answer is given."""
    context = ProofContext(work, checks, work.checkpoint_with(Role.OLD_TESTS) or "", [])
    try:
        past = changes_since_lock(work)
        if not past.changes:
            return Bent()
        from didp.iteration import test_files  # compiling its patterns would slow `status` down

        # A deletion that the approved plan names has been judged already.
        deleted = planned(work, work.tasks(), ["deletes"]) if work.ledger.approvals else []
        agreed, tests = compile_globs(deleted), test_files.changed_tests(work, past)
        paths = [path for path in tests if not agreed.match(path) or work.files.exists(path)]
        texts = {path: test_files.both_texts(work, past, path) for path in paths}
        # Rust keeps tests inside its source files.
        rust = [p for p in past.changes if p.endswith(".rs") and not agreed.match(p)]
        inline = {p: test_files.both_texts(work, past, p) for p in rust if p not in paths}
    except Forgotten as forgotten:
        return Bent(doubt=str(forgotten))
    old = {path: pair for path, pair in texts.items() if past.changes[path]}
    reasons = [*test_files.switched_off(texts | inline), *test_files.reworded(inline)]
    edits = [edit for pair in old.values() for edit in _edits(*pair)]
    # A new set-up file can change what the old tests do, though none of them was touched.
    set_up = list(filter(test_files.is_set_up, paths))
    commands = test_files.old_commands(work, past, texts) if old or set_up else []
    failing = []
    for name, check in commands:
        found = shell_replay(name, check).against(context, version_of(past, paths))
        if found is None:
            return Bent(is_settled=False)
        if found.result == "failed":
            failing.append(name)
        elif found.result == "impossible" and edits:
            reasons.append(f"{name} cannot be replayed with the old tests: {found.detail}")
    if failing:
        which = f"checks {listed(failing)} fail" if failing[1:] else f"check {failing[0]} fails"
        reasons.append(f"with the old {listed(list(old or paths), 3)}, the {which}")
    shown = {p: pair for p, pair in (texts | inline).items() if past.changes[p] or p in set_up}
    return Bent(reasons, _diffs(shown), digest([edits, reasons]))


def _edits(old: str, new: str) -> list[list[str]]:
    before, after = old.splitlines(), new.splitlines()
    steps = SequenceMatcher(None, before, after).get_opcodes()
    changed = (step[1:] for step in steps if step[0] in ("replace", "delete"))
    # What follows a reworded line may be a new test.
    return [before[a:b] + after[c:d][: b - a] for a, b, c, d in changed]


def _diffs(texts: dict[str, tuple[str, str]]) -> dict[str, list[str]]:
    """Files that only grew come last, since the lines that went are what a person has to see."""
    diffs: dict[str, list[str]] = {}
    room = _DIFF_LINES
    for path, (old, new) in sorted(texts.items(), key=lambda row: not _edits(*row[1])):
        lines = list(unified_diff(old.splitlines(), new.splitlines(), n=1, lineterm=""))[2:]
        more = [f"... and {len(lines) - room} more lines"] if len(lines) > room else []
        if room or len(diffs) < _MOST_FILES:
            diffs[path] = [*lines[:room], *more]
        room = max(0, room - len(lines))
    return diffs
