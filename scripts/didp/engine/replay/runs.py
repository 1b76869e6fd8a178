"""Run a check on a scratch copy. Like any result, it is remembered with the content it ran on."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from didp.engine.proofs.check_runner import Job, Outcome
from didp.engine.proofs.context import ProofContext
from didp.engine.replay.past import Forgotten, Past
from didp.system.files import OldFile
from didp.system.naming import digest
from didp.system.scratch import Copy, scratch_copy


class Version(NamedTuple):
    """The present files, with some put back."""

    key: str  # tells it from any other version
    put_back: Callable[[], Mapping[str, OldFile | None]]  # is asked only if a copy is made


WITH_THE_WORK = Version("present", dict)


class Replayed(NamedTuple):
    result: Literal["passed", "failed", "tested nothing", "impossible"]
    detail: str = ""  # the end of its output; if it was impossible, the reason


class Replay(NamedTuple):
    """A check that can run in any copy."""

    name: str
    identity: str  # all that its result depends on, besides the files
    run: Callable[[Copy, Path], Replayed]  # is given the path for its log
    paths: tuple[str, ...] = ()

    def on(self, context: ProofContext, version: Version) -> Replayed | None:
        """None if there is no result, and this command runs no checks."""

        def execute(log: Path) -> Outcome:
            try:
                with scratch_copy(context.work.project.root, version.put_back()) as copy:
                    return Outcome(data=self.run(copy, log)._asdict())
            except (Forgotten, OSError) as error:
                return Outcome(data=Replayed("impossible", str(error))._asdict())

        identity = f"replay of {self.identity} on {version.key}"
        job = Job(self.name, identity, execute, [*self.paths])
        if not (found := context.checks.finding(context.work, job)).passes:
            return None
        return Replayed(found.evidence["result"], found.evidence["detail"])

    def against(self, context: ProofContext, version: Version) -> Replayed | None:
        """Like `on`, but a failure counts only if the check passes on a copy that has the work."""
        found = self.on(context, version)
        if found is None or found.result != "failed":
            return found
        control = self.on(context, WITH_THE_WORK)
        if control is None or control.result == "passed":
            return control and found
        last_line = control.detail.strip().rpartition("\n")[2][:200]
        why = "it does not pass in a scratch copy of the project, even with the work in it"
        return Replayed("impossible", f"{why} ({last_line})" if last_line else why)


def version_of(past: Past, paths: Iterable[str]) -> Version:
    """With these of its changed files as they were."""
    hashes = {path: past.changes[path] for path in paths}
    return Version(digest(hashes), lambda: {path: past.file(path) for path in hashes})
