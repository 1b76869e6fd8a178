"""What the journal knows about a round that its state file cannot vouch for."""

from dataclasses import dataclass, field
from typing import Any

Event = dict[str, Any]
Hashes = dict[str, str]  # path -> hash of its content


@dataclass(frozen=True)
class LockedFile:
    path: str
    text: str
    digest: str


@dataclass(frozen=True)
class SpecLock:
    files: dict[str, LockedFile]  # by role: spec, plan, config
    baselines: dict[str, Hashes]  # by task: the files it is to change, as they were
    commit: str | None = None


@dataclass(frozen=True)
class Failure:
    fingerprint: str
    attempts: int


@dataclass(frozen=True)
class Playable:
    """A version of a game that was finished, and what it was proven by."""

    event: Event
    passed: dict[str, Event]
    baselines: dict[str, Hashes]
    answers: dict[str, str]


def abandonment(events: list[Event]) -> Event | None:
    """The event that gave the round up, unless git brought the state back and work went on."""
    last = next((event for event in reversed(events) if event["event"] != "recover"), None)
    return last if last and last["event"] == "abandon" else None


def not_undone(events: list[Event]) -> list[Event]:
    """A game's events, without those that an `undo` took back. Notes and the name stay."""
    left: list[Event] = []
    for event in events:
        if event["event"] != "undo":
            left.append(event)
            continue
        if "version" in event:
            own = (n for n, each in enumerate(left) if each["round"] == event["round"])
            cuts = [n + 1 for n in own if left[n].get("role") == "playable"][event["version"] :]
        else:
            cuts = [n for n, each in enumerate(left) if each["event"] == "start"][-1:]
        if cuts:
            cut = cuts[0]
            left[cut:] = [e for e in left[cut:] if e["event"] == "note" or e.get("key") == "name"]
    return left


@dataclass
class Ledger:
    passed: dict[str, Event] = field(default_factory=dict)  # checkpoints and tasks, as proven
    inherited: set[str] = field(default_factory=set)  # claimed before didp kept a journal
    hand_kept: bool = False
    approvals: dict[str, str] = field(default_factory=dict)  # "checkpoint:what" -> digest
    waivers: dict[str, str] = field(default_factory=dict)
    lock: SpecLock | None = None
    amending: str | None = None  # the reason
    dropped: dict[str, str] = field(default_factory=dict)
    moves: list[tuple[str, str]] = field(default_factory=list)  # old and new path, oldest first
    failures: dict[str, Failure] = field(default_factory=dict)
    baselines: dict[str, Hashes] = field(default_factory=dict)  # by pattern
    criteria: set[str] = field(default_factory=set)  # the exit criteria that didp wrote
    answers: dict[str, str] = field(default_factory=dict)
    playable: list[Playable] = field(default_factory=list)  # oldest first; `undo` drops the newest
    reopened: bool = False  # a changed answer has sent the work back to its code
    base_branch: str | None = None
    last_action: str = ""
    moved_at: str = ""

    def apply(self, event: Event) -> None:
        if event["event"] == "note":  # most events of a long journal, and none of them matters here
            return
        self._apply_common_keys(event)
        match event["event"]:
            case "adopt":
                self.hand_kept, self.inherited = True, set(event["inherited"])
            case "advance":
                self.passed[event["checkpoint"]] = event
                self.moved_at = event["at"]
            case "task_done":
                self.passed[event["task"]] = event
                self.moves += event.get("moved", {}).items()
            case "task_drop":
                self.dropped[event["task"]] = event["reason"]
            case "waive":
                self.waivers[event["check"]] = event["reason"]
            case "lock":
                files = {role: LockedFile(**file) for role, file in event["files"].items()}
                self.lock = SpecLock(files, event["task_baselines"], event.get("lock_commit"))
                self.amending = None
            case "amend":
                self.amending = event["reason"]
            case "restore":
                self.amending = None
            case "check_failed":
                self.failures[event["check"]] = Failure(event["fingerprint"], event["attempts"])
            case "answer":
                self.answers[event["key"]] = event["text"]
            case "reopen":
                self.reopened = True
            case "kept" if event["role"] == "playable":
                proof = (dict(self.passed), dict(self.baselines), dict(self.answers))
                self.playable.append(Playable(event, *proof))
            case "undo" if "version" in event:
                del self.playable[event["version"] + 1 :]
                kept = self.playable[event["version"]]
                self.passed, self.baselines = dict(kept.passed), dict(kept.baselines)
                self.answers = dict(kept.answers)

    def _apply_common_keys(self, event: Event) -> None:
        for id in event.get("withdrawn", ()):
            self.passed.pop(id, None)
            self.dropped.pop(id, None)
            self.inherited.discard(id)
        for id in event.get("proven", ()):
            self.passed[id] = event
        if revoked := event.get("revoked"):
            prefixes = tuple(f"{id}:" for id in revoked)
            self.approvals = {k: v for k, v in self.approvals.items() if not k.startswith(prefixes)}
        for name in event.get("cleared", ()):
            self.failures.pop(name, None)
        for name in event.get("unwaived", ()):
            self.waivers.pop(name, None)
        self.approvals.update(event.get("approved", ()))
        self.baselines.update(event.get("baselines", ()))
        self.criteria.update(event.get("criteria", ()))
        self.base_branch = event.get("base_branch", self.base_branch)
        if not event.get("quiet"):
            self.last_action = event["summary"]

    def vouches_for(self, id: str) -> bool:
        return id in self.passed or id in self.inherited

    def moved_to(self, path: str) -> str:
        """Where a file is now, after every recorded rename of it or of its folder."""
        for old, new in self.moves:
            if f"{path}/".startswith(f"{old.rstrip('/')}/"):
                path = new.rstrip("/") + path.removeprefix(old.rstrip("/"))
        return path
