"""An iteration, loaded: a round with documents that can be locked, tasks and a base branch."""

from contextlib import suppress
from functools import cached_property

from didp.engine.model.config import Config
from didp.engine.model.document import Document, Entry
from didp.engine.replay.past import Past
from didp.engine.storage.loaded_round import LoadedRound
from didp.iteration.ledger import IterationLedger
from didp.system.problems import Refused


class Iteration(LoadedRound):
    ledger: IterationLedger

    @cached_property
    def pasts(self) -> dict[object, Past]:
        """What `changes.py` has worked out already."""
        return {}

    @property
    def config(self) -> Config:
        """Under a lock, the checks and approvals that were agreed, whatever the file says now."""
        if locked := self.ledger.lock and self.ledger.lock.files.get("config"):
            return self.project.parse_config(locked.text, "locked config")
        return self.project.config

    @property
    def strict(self) -> bool:
        """Work without a lock cannot switch it off on the way."""
        return self.config.strict or (self.ledger.began_strict and not self.workflow.documents)

    @property
    def is_locked(self) -> bool:
        return self.ledger.lock is not None

    @property
    def finished_by_hand(self) -> bool:
        return self.round.complete and self.sequence[-1] in self.ledger.inherited

    def document_paths(self) -> dict[str, str]:
        return {r: path for r, path in self.round.artifacts.items() if r in ("spec", "plan")}

    def digests(self) -> dict[str, str]:
        found = {role: self.project.document(path) for role, path in self.document_paths().items()}
        return {role: each.digest for role, each in found.items() if each} | super().digests()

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
