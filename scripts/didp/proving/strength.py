"""Decide how much one passing check shows about the work."""

from didp.proving.mutants import Bug, spread
from didp.proving.replay import Impossible, Replays
from didp.proving.shell_line import scripts_run_by
from didp.proving.terms import Command
from didp.proving.verdict import Judgement, Mutant
from didp.proving.witness import Flaky, Witness
from didp.proving.work import Work
from didp.text.escaping import listed, markdown_code

_MOST_OF_A_KIND = 6  # mutants that run
_FAILS = "fails without the work"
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
        return _Trial(witness).judgement()
    except Flaky:
        seen = "it fails by chance: it failed and then passed on the same files"
        return Judgement("passes", seen, "weak", "Make it give the same result each time.")


def measure_old_behaviour(replays: Replays, work: Work, command: Command) -> Judgement:
    """`kept` if the check passed before the work too, and runs the code that has changed."""
    if work.code_files and not _passed_before(replays, work, command):
        replays.require_control(command)
        advice = "If this is new behaviour, it needs `check:` and not `keeps:`, by amendment."
        return Judgement("passes", "it did not pass before the work", "weak", advice)
    if not work.telling_sites:
        return Judgement("kept", _HOLDS, caveat=_no_more_was_tried(work))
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
        self._ignores_the_outcome = False  # then a crash that it notices says nothing more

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
            return Judgement("shown", f"{_FAILS}, and {how}", caveat=self._caveat())
        return self._weak()

    def _catches_a_mutant(self) -> bool:
        witness = self._witness
        bugs = list(filter(witness.may_run, self._work.bugs))
        if not bugs or witness.why_no_mutants:
            return False
        in_functions = [bug for bug in bugs if bug.site.function]
        if self._catches_one_of([bug for bug in in_functions if not bug.is_crude]):
            return True
        self._ignores_the_outcome = any(bug.is_about_the_outcome for bug in self._missed)
        crude = [] if self._ignores_the_outcome else [bug for bug in in_functions if bug.is_crude]
        outside = [bug for bug in bugs if not bug.site.function]
        return self._catches_one_of(crude) or self._catches_one_of(outside)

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
        if work.other_files and witness.notices_put_back(work.change.put_back(work.other_files)):
            return f"with only {listed(work.other_files, 3)} put back"
        removals = work.undone(edits_too=False)
        if removals and witness.notices_put_back(removals):
            return "with only the removed code put back"
        edits = (
            work.undone(edits_too=True) if self._missed and not self._ignores_the_outcome else {}
        )
        if edits and witness.notices_put_back(edits):
            return "with only its edits to existing code undone"
        has_missed = any(bug.site in work.telling_sites for bug in self._missed)
        sites = [site for site in work.telling_sites if site in witness.reached]
        if sites and not (has_missed or witness.is_blind) and witness.notices_traps(sites):
            return "when the changed code is made to stop"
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


def _never_runs(witness: Witness, tried: list[Mutant]) -> Judgement:
    seen = "it never runs the changed code"
    if witness.control.refused:  # its tests may have skipped themselves
        raise Impossible(witness.replays.explained(f"{seen} in a copy", witness.control))
    work = witness.work
    if hollow := [t.name for t in work.new_tests if t.is_marked_off or not work.asserts(t)]:
        seen += f"; a new test is skipped or empty: {listed(hollow, 3)}"
    return Judgement("passes", seen, "never runs the work", _RUN_IT, tried)


def _no_more_was_tried(work: Work) -> str:
    if not (files := work.unparsed_languages):
        return ""
    return f"didp cannot parse {listed(files, 3)}, so no more was tried"
