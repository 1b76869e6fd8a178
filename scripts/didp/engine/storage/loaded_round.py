"""One workflow's round, loaded: its claims, its journal and the text that it is held to."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from datetime import datetime, timezone
from functools import cached_property
from typing import Any

from didp.engine.model.config import Config
from didp.engine.model.document import Document, Entry
from didp.engine.model.ledger import Event, Ledger
from didp.engine.model.round import Changes, Round, changes_between
from didp.engine.model.workflow import Checkpoint, Workflow
from didp.engine.storage.journal import JOURNAL_FORMAT, Journal
from didp.engine.storage.project import CONFIG_PATH, Project
from didp.engine.storage.store import Store
from didp.system.problems import Refused, Unreadable, located
from didp.system.tree import Tree


def timestamp(seconds: float | None = None) -> str:
    moment = datetime.fromtimestamp(seconds or time.time(), timezone.utc)
    return moment.isoformat(timespec="milliseconds")


class LoadedRound:
    """Verbs change `round`, say why with `record`, and leave the writing to `save`."""

    def __init__(self, store: Store, round: Round, *, is_new: bool = False) -> None:
        self.store, self.round = store, round
        self.project: Project = store.project
        self.files = self.project.files
        self.workflow: Workflow = self.project.workflow(round.workflow)
        self.sequence = self.workflow.sequence(round.number)
        self.journal = Journal(self.files, store.journal_path(round))
        self.ledger = Ledger() if is_new else self.journal.ledger(round.id)
        self.notices: list[str] = []
        self.after_commit: list[Callable[[], None]] = []  # for what cannot be staged
        self.changed = False
        self._saved = None if is_new else deepcopy(round)
        self._events: list[Event] = []
        self._unadopted = not is_new and not self.journal.of_round(round.id)
        if self._unadopted:
            self._take_as_kept_by_hand()
        round.last_action = round.last_action or self.ledger.last_action or round.summary

    @property
    def current(self) -> str | None:
        return self.round.first_open(self.sequence)

    def checkpoint(self, id: str) -> Checkpoint:
        return self.workflow.checkpoints[id]

    def checkpoint_with(self, *, proof: str) -> str | None:
        return next((id for id in self.sequence if self.checkpoint(id).uses(proof)), None)

    def place(self, text: str) -> str:
        """`text` with `{spec}` and its like filled in. Other braces stay."""
        places = self.store.places(self.round)
        return re.sub(r"\{(\w+)\}", lambda found: places.get(found[1], found[0]), text)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.project.root, self.project.cache, self.store.bookkeeping(self.round))

    def uncommitted(self) -> list[str]:
        """The user's own changes that git does not have yet."""
        paths = (
            path for path in self.project.git.uncommitted() if path not in self.tree.check_outputs
        )
        return [path for path in paths if self.tree.is_content(path) or path == CONFIG_PATH]

    @property
    def config(self) -> Config:
        """Under a lock, the checks and approvals that were agreed, whatever the file says now."""
        locked = self.ledger.lock and self.ledger.lock.files.get("config")
        return (
            self.project.parse_config(locked.text, "locked config")
            if locked
            else self.project.config
        )

    def locked_document(self, role: str) -> Document | None:
        """Commands are only ever taken from here."""
        locked = self.ledger.lock and self.ledger.lock.files.get(role)
        return self.project.parse_document(locked.text, f"locked {role}") if locked else None

    def tasks(self) -> list[Entry]:
        """The locked plan's tasks, then any that a state kept by hand lists in its own words."""
        plan = self.locked_document("plan")
        tasks = {task.id: task for task in plan.tasks} if plan else {}
        if self.ledger.hand_kept:
            for text in (*self.round.tasks_done, *self.round.tasks_open, *self.ledger.dropped):
                tasks.setdefault(text, Entry(text, "", fields={"manual": ["kept by hand"]}))
        return list(tasks.values())

    def open_tasks(self) -> list[Entry]:
        closed = {*self.round.tasks_done, *self.ledger.dropped}
        return [task for task in self.tasks() if task.id not in closed]

    def may_skip(self, id: str) -> bool:
        """Code that an answer reopened may have been changed before that answer was saved."""
        return self.checkpoint(id).optional or (self.ledger.reopened and id in self.workflow.builds)

    def answers(self) -> dict[str, str]:
        return {**self.ledger.answers, **self.store.answers(self.round)}

    @property
    def base_branch(self) -> str | None:
        """The lock does not cover it, so the config counts as it stands now."""
        with suppress(Refused):
            if configured := self.project.config.base_branch:
                return configured
        git, recorded = self.project.git, self.ledger.base_branch
        if recorded and (git.refs_of(recorded) or git.branch == recorded):
            return recorded
        # It may have been renamed. A clone of one branch must not take that one for it.
        return (git.usual_base() or recorded) if recorded else git.guess_base_branch()

    def events(self) -> list[Event]:
        """The round's history, with what this command has recorded so far."""
        return [*(self.journal.of_round(self.round.id) if self._saved else ()), *self._events]

    def record(self, kind: str, summary: str, /, **facts: Any) -> None:
        """Journal an event. Unless it is `quiet`, its summary becomes the last action."""
        if self._unadopted:
            self._unadopted, self.round.versioned = False, self.store.linear
            self.record("adopt", "Took over a state that was kept by hand", **self._adoption())
        git = self.project.git
        stamp = {
            "format": JOURNAL_FORMAT,
            "at": timestamp(),
            "by": git.identity,
            "commit": git.head,
        }
        event = {"event": kind, "summary": summary, "round": self.round.id, **stamp}
        event |= {name: value for name, value in facts.items() if value is not None}
        self.ledger.apply(event)
        self._events.append(event)
        self.changed = True
        if not facts.get("quiet"):
            self.round.last_action = summary

    def unjournalled(self) -> Changes:
        """What the state has and the journal does not, edits by hand included."""
        known = self.journal.replayed(self.round.id) if self._saved else {}
        # Each event's summary is the last action already.
        return changes_between(known, replace(self.round, last_action=""))

    def save(self) -> None:
        """Stage the journal, then the state."""
        if not self._events:
            return
        if changes := self.unjournalled():
            self._events[-1]["changes"] = changes
        self.journal.append(self._events)
        self.store.write(self._saved, self.round)
        self._saved, self._events = deepcopy(self.round), []

    def _take_as_kept_by_hand(self) -> None:
        if self.round.versioned:
            cause = "the journal of this iteration is missing or empty"
            fix = "Run `didp recover` to rebuild it."
            raise Unreadable(located("journal_missing", self.journal.path, None, cause, fix))
        self.ledger.apply({"event": "adopt", **self._adoption()})

    def _adoption(self) -> dict[str, Any]:
        found = self._saved or self.round
        inherited = [*found.claimed, *found.tasks_done]
        return {"workflow": found.workflow, "inherited": inherited, "quiet": True}
