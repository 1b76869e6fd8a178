"""`old_tests`: the tests that the work began with still pass, or a person has seen why not."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher, unified_diff
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from didp.engine.model.claims import HOLDS, Finding
from didp.engine.model.config import Check
from didp.engine.model.events import Started, of_type
from didp.engine.proofs.asking import approval
from didp.engine.proofs.check_runner import Checks
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell_line import runs_tests
from didp.engine.registry import Role
from didp.engine.replay.past import Forgotten, Past
from didp.engine.replay.runs import version_of
from didp.engine.replay.shell import shell_replay
from didp.iteration.changes import changes_since_lock, listed, planned
from didp.iteration.iteration import Iteration
from didp.system.globs import compile_globs
from didp.system.naming import digest
from didp.system.problems import Problem, as_warning, warning

if TYPE_CHECKING:
    from didp.iteration.test_files import Test

_NOT_A_TEST_RUN = re.compile(
    r"\b(ruff|flake8|black|pylint|mypy|pyright|eslint|prettier|tsc|lint)\b"
)
_MANY_CASES = re.compile(r"parametrize|\.each")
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
    work, bent = context.work, examine(context)
    if bent.doubt:
        return [_in_doubt(context, bent.doubt)]
    if not bent.is_settled:
        return [Finding("unchecked") if work.strict else HOLDS]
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
    if work.strict:
        return [replace(found, problem=problem)]
    advice = as_warning(problem.with_fix("Show the person this diff."))
    return [Finding("holds", replace(advice, ask=""), evidence=found.evidence)]


def _in_doubt(context: ProofContext[Iteration], why: str) -> Finding:
    work = context.work
    if not work.strict and not any(event.snapshot for event in of_type(work.events(), Started)):
        return Finding("holds", evidence={"why": why})  # an earlier didp began it
    message = f"didp cannot tell whether the old tests still pass: {why}"
    if not work.strict or context.checkpoint in work.ledger.passed:
        return Finding("holds", warning("no_replay", message, "Read the tests' diff yourself."))
    return approval(context, "unreplayed", why, f"the tests as they are ({message})")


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
        from didp.iteration.test_files import both_texts, changed_tests, is_set_up

        paths = changed_tests(work, past)
        # A deletion that the approved plan names has been judged already.
        agreed = compile_globs(
            planned(work, work.tasks(), ["deletes"]) if work.ledger.approvals else []
        )
        paths = [path for path in paths if not agreed.match(path) or work.files.exists(path)]
        texts = {path: both_texts(work, past, path) for path in paths}
        sources = (
            p for p in past.changes if p.endswith(".rs") and p not in paths and not agreed.match(p)
        )
        inline = {path: both_texts(work, past, path) for path in sources}
    except Forgotten as forgotten:
        return Bent(doubt=str(forgotten))
    old = {path: pair for path, pair in texts.items() if past.changes[path]}
    reasons = [*_switched_off(texts | inline), *_reworded(inline)]
    edits = [edit for pair in old.values() for edit in _edits(*pair)]
    # A new set-up file can change what the old tests do, though none of them was touched.
    commands = _old_commands(work, past, texts) if old or any(map(is_set_up, paths)) else []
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
    shown = {p: pair for p, pair in (texts | inline).items() if past.changes[p] or is_set_up(p)}
    return Bent(reasons, _diffs(shown), digest([edits, reasons]))


def _old_commands(
    work: Iteration, past: Past, texts: dict[str, tuple[str, str]]
) -> list[tuple[str, Check]]:
    """Those that run tests and ask for none that is new. A new test's file is run whole."""
    from didp.iteration.test_files import commands_of, is_set_up, scripts_in, tests_in

    names = {n for old, new in texts.values() for n in tests_in(new).keys() - tests_in(old).keys()}
    files = (path for path in texts if not past.changes[path] and not is_set_up(path))
    stems = {path.rpartition("/")[2].partition(".")[0] for path in files} - {"test", "tests"}
    before, after = (scripts_in(text) for text in texts.get("package.json", ("", "")))
    own = work.config.named_checks()
    found: dict[str, tuple[str, Check]] = {}
    for name, line in commands_of(work):
        whole = re.sub(r"::[\w:\[\].-]+", "", line) if any(n in line for n in names) else line
        # The project's own checks were written before any new test was.
        is_new = name not in own and any(
            re.search(rf"\b{re.escape(n)}\b", whole) for n in names | stems
        )
        is_new |= not (after.keys() - before.keys()).isdisjoint(line.split())
        is_a_test_run = runs_tests(line) or (name in own and not _NOT_A_TEST_RUN.search(line))
        if is_a_test_run and not is_new and name not in work.ledger.waivers:
            found.setdefault(whole, (name, own.get(name) or Check(whole)))
    return list(found.values())


def _reworded(inline: dict[str, tuple[str, str]]) -> Iterator[str]:
    """Tests inside a source file cannot be put back without its code, so their text has to do."""
    from didp.iteration.test_files import tests_in

    for path, (old, new) in inline.items():
        after = tests_in(new)
        for key, test in tests_in(old).items():
            if key in after and set(test.body.split("\n")) - set(after[key].body.split("\n")):
                yield f"{test.name} is reworded in {path}"


def _switched_off(texts: dict[str, tuple[str, str]]) -> Iterator[str]:
    """A test that was only moved or renamed is still there."""
    from didp.iteration.test_files import is_set_up, skips_outside_tests, tests_in

    before = {path: tests_in(old) for path, (old, _) in texts.items()}
    after = {path: tests_in(new) for path, (_, new) in texts.items()}
    added = [
        t for path, tests in after.items() for key, t in tests.items() if key not in before[path]
    ]
    for path, (old, new) in texts.items():
        for key, test in before[path].items():
            heirs = (
                [after[path][key]]
                if key in after[path]
                else [t for t in added if _is_heir(t, test)]
            )
            if key not in after[path] and heirs and not _MANY_CASES.search(heirs[0].head):
                added.remove(heirs[0])  # it stands in for one test only
            if not heirs:
                yield f"{test.name} is gone from {path}"
            elif all(heir.is_weaker_than(test) for heir in heirs):
                yield f"{test.name} is switched off in {path}"
        if (old or is_set_up(path)) and skips_outside_tests(new) > skips_outside_tests(old):
            yield f"tests are switched off in {path}"


def _is_heir(new: "Test", old: "Test") -> bool:
    is_alike = SequenceMatcher(None, old.body.split(), new.body.split()).ratio() > 0.7
    return new.name == old.name or is_alike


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
