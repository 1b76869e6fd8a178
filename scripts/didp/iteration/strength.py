"""How much a passing check shows: replay it on the code without the work."""

from dataclasses import replace
from typing import Literal, NamedTuple

from didp.engine.model.claims import Finding, Strength
from didp.engine.model.config import Check
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.shell_line import scripts_run_by
from didp.engine.replay.past import Forgotten
from didp.engine.replay.runs import Replayed, version_of
from didp.engine.replay.shell import shell_replay
from didp.iteration.changes import listed, own_changes, work_files
from didp.iteration.iteration import Iteration
from didp.iteration.proofs.old_tests import awaits_a_person

Gap = Literal["none", "not replayed", "weak", "impossible", "awaits a person"]


class Weighed(NamedTuple):
    strength: Strength
    gap: Gap = "none"  # why it is not proven
    why: str = ""
    fix: str = ""  # for a weak one


_NOT_REPLAYED = Weighed("passes", "not replayed", "it has not been replayed on these files")


def weigh(context: ProofContext[Iteration], name: str, line: str, *, keeps: bool) -> Weighed:
    """For a command that passes on the present files."""
    from didp.iteration.test_files import hollow_tests

    try:
        found = _replay(context, name, line, keeps)
        if found.gap == "none" and (hollow := hollow_tests(context.work, line)):
            why = f"a new test is skipped or empty: {listed(hollow, 3)}"
            return Weighed("passes", "weak", why, "Make that test run and assert, or delete it.")
    except Forgotten as forgotten:
        return Weighed("passes", "impossible", str(forgotten))
    # A test that was bent to fit wrong code fails on the old code too.
    if found.gap == "none" and (waiting := awaits_a_person(context)) is not False:
        why = "an old test was changed, which is for a person to judge"
        return Weighed("passes", "awaits a person", why) if waiting else _NOT_REPLAYED
    return found


def _replay(context: ProofContext[Iteration], name: str, line: str, keeps: bool) -> Weighed:
    from didp.iteration.test_files import changed_tests

    work, replay = context.work, shell_replay(name, Check(line))
    past = own_changes(work)
    files, tests = work_files(work, past), changed_tests(work, past)
    code = [path for path in files if path not in tests]
    found = replay.against(context, version_of(past, code)) if code else Replayed("passed")
    if keeps and tests and found and found.result != "passed":
        # A refactor may have had to change the tests, so the old ones speak for the old code.
        found = replay.on(context, version_of(past, files))
    if found is None:
        return _NOT_REPLAYED
    if found.result == "impossible":
        return Weighed("passes", "impossible", found.detail)
    if found.result == "tested nothing":
        why = "without the work no test runs, so its test cannot be told from the code"
        why += " (list the file under `tests:` in the config)"
        return Weighed("passes", "impossible", why)
    if keeps and found.result == "failed":
        fix = "If this is new behaviour, it needs `check:` and not `keeps:`, by amendment."
        return Weighed("passes", "weak", "it did not pass before the work", fix)
    if not keeps and found.result == "passed":
        fix = "Make it test the new behaviour, so that it fails on the old code."
        why = "it passes without the work"
        if scripts := [path for path in scripts_run_by(line) if path in tests]:
            why += f" ({listed(scripts, 3)} counts as a test, because a check runs it)"
        return Weighed("passes", "weak", why, fix)
    return Weighed("kept" if keeps else "shown")


def with_strength(finding: Finding, weighed: Weighed) -> Finding:
    why = {"why": weighed.why} if weighed.why else {}
    return replace(finding, evidence={**finding.evidence, "strength": weighed.strength, **why})
