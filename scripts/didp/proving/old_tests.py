"""Find the tests that the work began with and that now fail, are gone or no longer run."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from didp.proving.change import Version
from didp.proving.diffs import short_diffs, whole_diff
from didp.proving.draft import Draft
from didp.proving.replay import Impossible, Replays, Run
from didp.proving.source import Source, Test
from didp.proving.terms import Command
from didp.proving.test_files import is_set_up, old_commands
from didp.proving.tool_settings import old_tool_settings
from didp.proving.verdict import ChangedTests
from didp.proving.work import Work
from didp.text.escaping import listed
from didp.text.naming import digest

_MANY_CASES = re.compile(r"parametrize|\.each|Parameterized")


class Reason(NamedTuple):
    file: str
    text: str


class _Succession(NamedTuple):
    old: Test
    heir: Test | None  # the same test, or one that it was renamed or moved to


def examine_old_tests(
    replays: Callable[[], Replays],
    work: Work,
    project_checks: list[Command],
    others: list[Command],
    only: list[str] | None = None,
) -> ChangedTests:
    """`replays` is called only if something has to run.

    With `only`, just the tests with these marks count. They have to pass, also if they never did.
    """
    change = work.change
    paths = [*work.test_files, *work.files_with_changed_inline_tests]
    old = [path for path in paths if change.before[path]]
    set_up = list(filter(is_set_up, work.test_files))
    successions = [s for s in _successions(work, paths) if only is None or s.old.mark in only]
    reasons = list(_read_from_the_text(work, successions))
    texts = {path: change.texts(path) for path in dict.fromkeys([*old, *set_up])}
    edits = [edit for path in old if path in work.test_files for edit in _edits(*texts[path])]

    # A new set-up file or an `it.only` changes what the old tests do, though none was touched.
    is_touched = bool(set_up) or any(path in work.with_the_old_tests for path in old)
    is_touched |= any(test.runs_alone for test in work.new_tests)
    new_files = [path for path in work.test_files if not change.before[path]]
    names = {test.name for test in work.new_tests} - {each.old.name for each in successions}
    commands = old_commands(change, project_checks, others, new_files, names) if is_touched else []
    replay = _OldTestsReplay(replays, work, successions, only)
    # A test that was red before the work may be bent too. A project's first tests bend none.
    is_reworded = any(_edits(*texts[path]) for path in old if not is_set_up(path))
    must_pass = is_reworded or only is not None
    failing, is_doubtful = [], False
    for command in commands:
        try:
            if not replay.passes(command) and (must_pass or replay.passed_before(command)):
                failing.append(command.name)
        except Impossible as impossible:
            is_doubtful = True
            if edits:
                text = f"{command.name} cannot be replayed with the old tests: {impossible}"
                reasons.append(Reason(old[0], text))
    reasons += [reason for reason in replay.switched_off() if reason not in reasons]
    if failing:
        reasons.append(_failing_with(old or paths, failing))
    else:
        reasons += replay.unreplayed_inline_tests()

    settings = old_tool_settings(change) if only is None else {}
    if loosened := _failing_with_old_settings(replays, work, project_checks, settings):
        reasons.append(_failing_with(list(settings), loosened))
        texts = {path: change.texts(path) for path in settings} | texts
        edits += [whole_diff(*texts[path], context=0) for path in settings]

    words, files = [reason.text for reason in reasons], [reason.file for reason in reasons]
    reworded = [
        each.heir.words for each in successions if each.heir and _is_reworded_inline(work, each)
    ]
    edited = [old for old, heir in successions if heir is None or heir.words != old.words]
    return ChangedTests(
        words,
        files,
        short_diffs(texts),
        digest([edits + reworded, words]),
        is_doubtful,
        only_settings=bool(loosened) and len(reasons) == 1,
        edited=[f"{test.source.path}::{test.name}" for test in edited],
    )


def _failing_with(paths: list[str], checks: list[str]) -> Reason:
    which = f"checks {listed(checks)} fail" if checks[1:] else f"check {checks[0]} fails"
    return Reason(paths[0], f"with the old {listed(paths, 3)}, the {which}")


def _failing_with_old_settings(
    replays: Callable[[], Replays], work: Work, commands: list[Command], settings: Version
) -> list[str]:
    """Name the checks that only the new settings let pass. A project's first ones loosen none."""
    change = work.change
    is_edited = any(_edits(*change.texts(path)) for path in settings)

    def passes(command: Command, version: Version, what: str) -> bool:
        return replays().run(command, version, what).passed

    return [
        command.name
        for command in (commands if settings else ())
        if not passes(command, settings, "with the old settings")
        and passes(command, {}, "as it is")
        and (is_edited or passes(command, change.put_back(change.before), "as it was"))
    ]


def _successions(work: Work, paths: list[str]) -> Iterator[_Succession]:
    before = {path: _tests(work.old_source(path)) for path in paths}
    after = {path: _tests(work.new_source(path)) for path in paths}
    added = [test for path in paths for key, test in after[path].items() if key not in before[path]]
    for path in paths:
        for key, old in before[path].items():
            heir = after[path].get(key) or _most_like(old, added)
            if heir in added and heir and not _MANY_CASES.search(heir.found.cases):
                added.remove(heir)  # it stands in for one test only
            yield _Succession(old, heir)


def _tests(source: Source | None) -> dict[str, Test]:
    return source.tests if source else {}


def _most_like(old: Test, added: list[Test]) -> Test | None:
    def likeness(new: Test) -> float:
        if _MANY_CASES.search(new.found.cases) and set(old.words) <= set(new.words):
            return 1  # it has become a row of a table
        return (new.name == old.name) + SequenceMatcher(None, old.words, new.words, False).ratio()

    best = max(added, key=likeness, default=None)
    return best if best and likeness(best) > 0.75 else None


def _read_from_the_text(work: Work, successions: list[_Succession]) -> Iterator[Reason]:
    """An assertion that has moved to another test is still there."""
    now = Counter(assertion for test in work.new_tests for assertion in test.assertions)
    for old, heir in successions:
        path = old.source.path
        if heir is None:
            yield Reason(path, f"{old.name} is gone from {path}")
        elif heir.is_marked_off and not old.is_marked_off:
            yield _switched_off(old)
        elif heir.words == old.words:
            continue
        elif work.asserts(old) and not work.asserts(heir):
            yield _switched_off(old)
        elif _has_only_lost(old, heir) and not now.keys() >= set(old.assertions):
            yield Reason(path, f"{old.name} has lost an assertion in {path}")


def _has_only_lost(old: Test, heir: Test) -> bool:
    """It has fewer assertions, and calls nothing new that could stand in for them."""
    is_fewer = len(heir.assertions) < len(old.assertions)
    return is_fewer and set(heir.words) <= {*old.words, "pass", "True", "true"}


def _switched_off(test: Test) -> Reason:
    return Reason(test.source.path, f"{test.name} is switched off in {test.source.path}")


def _is_reworded_inline(work: Work, each: _Succession) -> bool:
    is_inline = each.old.source.path not in work.test_files
    return is_inline and each.heir is not None and each.heir.words != each.old.words


class _OldTestsReplay:
    """Runs the old tests and the present ones, with a probe at the end of each.

    So a test that no longer runs is found however it was switched off.
    """

    def __init__(
        self,
        replays: Callable[[], Replays],
        work: Work,
        successions: list[_Succession],
        only: list[str] | None,
    ) -> None:
        self._only = only
        self._replays, self._work, self._successions = replays, work, successions
        self._old_tests: dict[str, Test] = {}  # by mark
        self._parsed: dict[bool, list[Test]] = {}
        self._ran_before: set[str] = set()
        self._run_now: set[str] = set()

    def passes(self, command: Command) -> bool:
        """Whether the old tests pass on the present code."""
        old_files, what = self._work.with_the_old_tests, "with the old tests"
        before = self._probed_run(command, old_files, what)
        if before.passed:
            now = (
                self._probed_run(command, {}, "with the present tests") if before.marks else before
            )
            self._ran_before |= before.marks if now.passed else set()
            self._run_now |= now.marks
            return True
        self._replays().require_control(command)
        return self._replays().run_prepared(command, self._draft(old_files).version(), what).passed

    def passed_before(self, command: Command) -> bool:
        change = self._work.change
        return self._replays().run(command, change.put_back(change.before), "as it was").passed

    def switched_off(self) -> Iterator[Reason]:
        heirs = {each.old.mark: each.heir for each in self._successions}
        for mark, test in self._old_tests.items():
            heir = heirs.get(mark, test)
            if heir and mark in self._ran_before and heir.mark not in self._run_now:
                yield _switched_off(test)

    def unreplayed_inline_tests(self) -> Iterator[Reason]:
        """Those that were reworded and that no check runs, so that their text has to do."""
        for each in self._successions:
            if _is_reworded_inline(self._work, each) and each.old.mark not in self._ran_before:
                path = each.old.source.path
                yield Reason(path, f"{each.old.name} is reworded in {path}")

    def _probed_run(self, command: Command, files: Version, what: str) -> Run:
        draft = self._draft(files) if files else Draft()
        for test in self._tests_of(files):
            if not files or self._counts(test):
                draft.probe_test(test, "last")
            if files and self._counts(test):
                self._old_tests[test.mark] = test
        return self._replays().run(command, draft.version(), what)

    def _draft(self, old_files: Version) -> Draft:
        """The old files, with the tests that do not count switched off."""
        draft = Draft(old_files)
        for test in self._tests_of(old_files):
            if not self._counts(test):
                draft.switch_off(test)
        return draft

    def _counts(self, test: Test) -> bool:
        return self._only is None or test.mark in self._only

    def _tests_of(self, files: Version) -> list[Test]:
        """Parsed once, since a draft keeps its edits by the parsed file."""
        key = bool(files)
        if key not in self._parsed:
            sources = self._work.sources_with_tests(files, None)
            self._parsed[key] = [test for source in sources for test in source.tests.values()]
        return self._parsed[key]


def _edits(old: str, new: str) -> list[list[str]]:
    before, after = old.splitlines(), new.splitlines()
    steps = SequenceMatcher(None, before, after).get_opcodes()
    changed = (step[1:] for step in steps if step[0] in ("replace", "delete"))
    # What follows a reworded line may be a new test.
    return [before[a:b] + after[c:d][: b - a] for a, b, c, d in changed]
