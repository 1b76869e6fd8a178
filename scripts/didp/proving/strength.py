"""Decide how much one passing check shows about the work."""

from didp.proving.mutants import Bug, spread
from didp.proving.replay import Impossible, Replays
from didp.proving.shell_line import scripts_run_by
from didp.proving.sites import Site
from didp.proving.terms import Command
from didp.proving.verdict import Judgement, Mutant
from didp.proving.witness import Flaky, Witness
from didp.proving.work import Work
from didp.text.escaping import listed, markdown_code

_MOST_OF_A_KIND = 6  # mutants that run
_FAILS = "fails without the work"
_TRAPPED = "when the changed code is made to stop"
_HOLDS = "passes before and after"
_RUN_IT = (
    "Make it run the changed code, with no skip and no mock in its place. "
    "If it reads a build, name the command that builds it under `prepare:` in the config."
)
_LOOK_AT_IT = "Make it assert the result that the item asks for."


def measure_new_behaviour(replays: Replays, work: Work, command: Command) -> Judgement:
    """`shown` if the check fails without the work, and notices when a part of that is spoiled."""
    witness = _witness_that_needs_the_work(replays, work, command) if work.code_files else None
    if witness is None:
        seen = "it passes without the work"
        if scripts := [path for path in scripts_run_by(command.line) if path in work.test_files]:
            seen += f" ({listed(scripts, 3)} counts as a test, because a check runs it)"
        advice = "Make it test the new behaviour, so that it fails on the old code."
        return Judgement("passes", seen, "passes without the work", advice)
    if not witness.control.passed:
        witness.require_sight()
    try:
        judgement = _Trial(witness).judgement()
    except Flaky:
        seen = "it fails by chance: it failed and then passed on the same files"
        return Judgement("passes", seen, "weak", "Make it give the same result each time.")
    if judgement.strength == "shown" and _only_an_import_needs_the_work(witness):
        seen = "it runs none of the new tests, and the old ones pass without the work"
        return Judgement("passes", seen + _hollow_tests(work), "never runs the work", _RUN_IT)
    return judgement


def _only_an_import_needs_the_work(witness: Witness) -> bool:
    """The check only loads the new tests, and needs nothing else that is new."""
    work = witness.work
    files = {test.source.path for test in work.new_tests}.intersection(work.test_files)
    if witness.new_tests_only or not files:
        return False
    new_ones = Witness(witness.replays, work, witness.command, new_tests_only=True)
    if new_ones.new_tests_run:
        return False
    version = {**work.without_the_work, **work.change.put_back(files)}
    return witness.replays.run_prepared(witness.command, version, "with the old tests").passed


def measure_old_behaviour(replays: Replays, work: Work, command: Command) -> Judgement:
    """`kept` if the check passed before the work too, and runs the code that has changed."""
    if work.code_files and not _passed_before(replays, work, command):
        replays.require_control(command)
        advice = "If this is new behaviour, it needs `check:` and not `keeps:`, by amendment."
        return Judgement("passes", "it did not pass before the work", "weak", advice)
    if not work.telling_sites:
        is_code = any(not code.is_empty for code in work.code)
        unseen = "didp cannot see whether it runs what has changed" if is_code else ""
        return Judgement("kept", _HOLDS, caveat=_no_more_was_tried(work) or unseen)
    witness = Witness(replays, work, command, new_tests_only=False)
    witness.require_sight()
    if not witness.runs_the_work:
        return _never_runs(witness, [])
    return Judgement("kept", f"{_HOLDS}, and runs the changed code")


def _passed_before(replays: Replays, work: Work, command: Command) -> bool:
    if replays.run_prepared(command, work.without_the_work, "without the work").passed:
        return True
    # A refactor may have had to change the tests, so the old ones speak for the old code.
    as_it_was = replays.run_prepared(command, work.change.put_back(work.change.before), "as it was")
    return as_it_was.passed and not as_it_was.ran_no_test


def _witness_that_needs_the_work(replays: Replays, work: Work, command: Command) -> Witness | None:
    """The new tests answer for the work if they can, since old ones would hide a weak new one."""
    if work.new_tests:
        witness = Witness(replays, work, command, new_tests_only=True)
        if witness.control.passed and witness.new_tests_run and witness.fails_without_the_work():
            return witness
    witness = Witness(replays, work, command, new_tests_only=False)
    return witness if witness.fails_without_the_work() else None


class _Trial:
    """For a check that fails without the work, as any test does that cannot be loaded."""

    def __init__(self, witness: Witness) -> None:
        self._witness, self._work = witness, witness.work
        self._tried: list[Mutant] = []
        self._missed: list[Bug] = []

    def judgement(self) -> Judgement:
        witness, work = self._witness, self._work
        tests = witness.new_tests_run
        if (
            (witness.runs_the_work or witness.is_blind)
            and tests
            and not any(map(work.asserts, tests))
        ):
            seen = f"its new tests assert nothing: {listed([test.name for test in tests], 3)}"
            return Judgement("passes", seen, "weak", _LOOK_AT_IT)
        if self._catches_a_mutant():
            return Judgement("shown", _FAILS, mutants=self._tried)
        if not self._tried and not work.telling_sites and not work.touches_functions:
            if not witness.fails_without_the_work(repeat=1):
                raise Flaky
            return Judgement("shown", _FAILS, caveat=self._caveat())
        if how := self._notices_something_else():
            no_bug = "didp found no value in it to make wrong" if how == _TRAPPED else ""
            return Judgement("shown", f"{_FAILS}, and {how}", caveat=self._caveat() or no_bug)
        return self._weak()

    def _catches_a_mutant(self) -> bool:
        bugs = list(filter(self._witness.may_run, self._work.bugs))
        if not bugs or self._witness.why_no_mutants:
            return False
        called = self._work.names_called_by(self._witness.new_tests_run)
        gentle = [bug for bug in bugs if bug.site.function and not bug.is_crude]
        results = [bug for bug in gentle if bug.is_result and bug.site.function_name in called]
        if self._catches_one_of(results):
            return True
        others = [bug for bug in gentle if bug not in results]
        if ignored := [bug.site for bug in self._missed]:
            # What only feeds an ignored result can be noticed by a crash and by nothing else.
            feeding = _functions_behind(ignored, self._work.sites)
            others = [b for b in others if b.is_in_an_effect or b.site.function_name not in feeding]
        if self._catches_one_of(others):
            return True
        crude = [bug for bug in bugs if bug.site.function and bug.is_crude]
        outside = [bug for bug in bugs if not bug.site.function]
        if self._ignores_the_outcome:
            return self._catches_one_of([bug for bug in outside if not bug.is_crude])
        return self._catches_one_of(crude) or self._catches_one_of(outside)

    @property
    def _ignores_the_outcome(self) -> bool:
        """It has missed a wrong result, or an effect of a new function. So a crash says no more."""
        return any(
            bug.is_result or (bug.site.is_in_new_function and bug.is_in_an_effect)
            for bug in self._missed
        )

    def _catches_one_of(self, bugs: list[Bug]) -> bool:
        most = len(self._tried) + _MOST_OF_A_KIND
        for bug in spread(bugs)[: 2 * _MOST_OF_A_KIND]:
            # The more were missed, the more chances a flaky check has had to fail.
            reaction = self._witness.reaction_to(bug, times=3 if self._tried else 2)
            if reaction in ("noticed", "missed"):
                self._tried.append(self._witness.as_mutant(bug, reaction))
            if reaction == "missed":
                self._missed.append(bug)
            if reaction == "noticed" or len(self._tried) == most:
                return reaction == "noticed"
        return False

    def _notices_something_else(self) -> str | None:
        witness, work = self._witness, self._work
        # A file that is missing crashes the code, whatever it would have held.
        others = [
            p for p in work.other_files if work.change.before[p] or not self._ignores_the_outcome
        ]
        if others and witness.notices_put_back(work.change.put_back(others)):
            return f"with only {listed(others, 3)} put back"
        removals = work.undone(edits_too=False)
        if removals and witness.notices_put_back(removals):
            return "with only the removed code put back"
        edits = work.undone(edits_too=True) if self._missed else {}
        if edits and witness.notices_put_back(edits):
            return "with only its edits to existing code undone"
        has_missed = any(bug.site in work.telling_sites for bug in self._missed)
        sites = [site for site in work.telling_sites if site in witness.reached]
        if sites and not (has_missed or witness.is_blind) and witness.notices_traps(sites):
            return _TRAPPED
        return None

    def _caveat(self) -> str:
        why = self._witness.why_no_mutants if self._work.bugs else None
        return f"mutants were not tried, because {why}" if why else _no_more_was_tried(self._work)

    def _weak(self) -> Judgement:
        witness = self._witness
        if not witness.runs_the_work or not self._tried:
            witness.require_sight()
        if self._work.telling_sites and not witness.runs_the_work:
            return _never_runs(witness, self._tried)
        if self._tried:
            first, count = self._tried[0], len(self._tried)
            change = f"{markdown_code(first.was)} made {markdown_code(first.now)}"
            bugs = f"any of {count} planted bugs, such as" if count > 1 else "a planted bug:"
            seen = f"it does not notice {bugs} {change} in {first.file}:{first.line}"
            return Judgement("passes", seen, "weak", _LOOK_AT_IT, self._tried)
        if not witness.runs_the_work:
            return _never_runs(witness, [])
        seen = "it still passes when the changed code is made to stop"
        return Judgement("passes", seen, "weak", _LOOK_AT_IT)


def _functions_behind(results: list[Site], sites: list[Site]) -> set[str]:
    """The names of these sites' functions, and of the changed ones that they call in turn."""
    names = {site.function_name for site in results}
    while True:
        callers = [site for site in sites if site.function and site.function_name in names]
        called = {
            n for s in callers for n in s.source.language.names_called_in(s.function or s.node)
        }
        if called <= names:
            return names
        names |= called


def _never_runs(witness: Witness, tried: list[Mutant]) -> Judgement:
    seen = "it never runs the changed code"
    if witness.control.refused:  # its tests may have skipped themselves
        raise Impossible(witness.replays.explained(f"{seen} in a copy", witness.control))
    return Judgement(
        "passes", seen + _hollow_tests(witness.work), "never runs the work", _RUN_IT, tried
    )


def _hollow_tests(work: Work) -> str:
    hollow = [test.name for test in work.new_tests if test.is_marked_off or not work.asserts(test)]
    return f"; a new test is skipped or empty: {listed(hollow, 3)}" if hollow else ""


def _no_more_was_tried(work: Work) -> str:
    if not (files := work.unparsed_languages):
        return ""
    return f"didp cannot parse {listed(files, 3)}, so no more was tried"
