"""An iteration's own events, and what they add to the ledger."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from didp.engine.model.events import Approved, Event, Proven, Started
from didp.engine.model.ledger import Ledger
from didp.proving.terms import Snapshot
from didp.text.naming import Hashes


class LockedFile(NamedTuple):
    path: str
    text: str
    digest: str


class SpecLock(NamedTuple):
    files: dict[str, LockedFile]  # by role: spec, plan, config
    baselines: dict[str, Hashes]  # by task: the files it is to change, as they were
    commit: str | None = None


class Locked(Event, name="lock"):
    files: dict[str, dict[str, str]]
    task_baselines: dict[str, Hashes]
    lock_commit: str | None = None
    reason: str | None = None  # of an amendment
    snapshot: Snapshot | None = None


class WorkListed(Event, name="work"):
    """What the work consists of, as it is ready to be merged."""

    files: dict[str, list[str]]  # path -> its hash before and after
    unplanned: list[str]


class Stacked(Event, name="stack"):
    branch: str
    fork: str  # the last commit of that branch that this one had


class AmendmentOpened(Event, name="amend"):
    reason: str


class Restored(Event, name="restore"):
    files: list[str]


class FilesMoved(Event):
    moved: Mapping[str, str] = {}  # old path -> new path


class TaskDone(Proven, FilesMoved, name="task_done"):
    task: str
    title: str = ""


class TaskDropped(Event, name="task_drop"):
    task: str
    reason: str


class TaskReopened(Event, name="task_reopen"):
    task: str
    reason: str


@dataclass
class IterationLedger(Ledger):
    lock: SpecLock | None = None
    stack: Stacked | None = None
    amending: str | None = None  # the reason
    dropped: dict[str, str] = field(default_factory=dict)  # task -> reason
    moves: list[tuple[str, str]] = field(default_factory=list)  # old and new path, oldest first
    at_start: Snapshot | None = None
    at_lock: Snapshot | None = None  # the first lock: an amendment does not excuse a changed test
    at_approval: dict[str, Snapshot] = field(default_factory=dict)
    finished_files: dict[str, list[str]] = field(default_factory=dict)
    unplanned: list[str] = field(default_factory=list)
    began_strict: bool = False
    begun_by: str | None = None

    def apply(self, event: Event) -> None:
        super().apply(event)
        for id in event.withdrawn:
            self.dropped.pop(id, None)
        if isinstance(event, FilesMoved):
            self.moves += event.moved.items()
        match event:
            case Started():
                self.at_start = event.snapshot or _at_commit(event.commit)
                self.began_strict, self.begun_by = event.strict, event.by
            case Approved() if event.snapshot:
                self.at_approval |= dict.fromkeys(event.approved, event.snapshot)
            case TaskDone():
                self.passed[event.task] = event
            case WorkListed():
                self.finished_files, self.unplanned = event.files, event.unplanned
            case TaskDropped():
                self.dropped[event.task] = event.reason
            case Locked():
                files = {role: LockedFile(**file) for role, file in event.files.items()}
                self.lock = SpecLock(files, event.task_baselines, event.lock_commit)
                self.at_lock = self.at_lock or event.snapshot or _at_commit(event.lock_commit)
                self.amending = None
            case Stacked():
                self.stack = event
            case AmendmentOpened():
                self.amending = event.reason
            case Restored():
                self.amending = None

    def moved_to(self, path: str) -> str:
        """Where a file is now, after every recorded rename of it or of its folder."""
        for old, new in self.moves:
            if f"{path}/".startswith(f"{old.rstrip('/')}/"):
                path = new.rstrip("/") + path.removeprefix(old.rstrip("/"))
        return path


def _at_commit(commit: str | None) -> Snapshot | None:
    """Stand in for the snapshot of an event that has none, such as one that `recover` wrote."""
    return {"commit": commit, "files": {}} if commit else None
