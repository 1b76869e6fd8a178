"""Rebuild STATE.md and its journal."""

import re
from contextlib import suppress
from typing import Any, ClassVar

from didp.checklist.store import JOURNAL_PATH, ChecklistStore
from didp.engine.kind import Kind
from didp.engine.model.events import abandonment
from didp.engine.model.round import Round
from didp.engine.recovery.journals import mend_journal, replayed_round
from didp.engine.recovery.protocol import MergeRule, Recovery
from didp.engine.recovery.report import RecoveryReport, Source
from didp.engine.recovery.states import (
    HAND_EDITS,
    claim_what_holds,
    committed_versions,
    record_recovery,
)
from didp.engine.storage.journal import Journal
from didp.engine.transitions import point_ahead
from didp.system.problems import DidpError
from didp.text.markdown import plain

PHASE_LINE = re.compile(r"^\W*Phase\W+([1-9]\d{0,5})\b[ \t\-–—:]*(.*)\n", re.MULTILINE)


class ChecklistRecovery(Recovery):
    evidence = "the files"  # what a state is rebuilt from, if no journal or commit has it
    prose: ClassVar[dict[str, MergeRule]] = {}  # files that belong with the state

    def __init__(self, kind: Kind[Any], store: ChecklistStore) -> None:
        self.kind, self.store = kind, store

    def recover(self, report: RecoveryReport, wanted_id: str | None) -> None:
        mend_journal(report, self.kind, JOURNAL_PATH)
        if not self.store.is_in_use():
            return
        before, round = len(report.mended), self._present()
        if round is None or not self.store.files.exists(JOURNAL_PATH):
            mend_journal(report, self.kind, JOURNAL_PATH, needs=round.id if round else "phase-1")
        self.mend_prose(report)
        round = round or self._rebuild_state(report)
        if len(report.mended) > before or JOURNAL_PATH in report.kept:
            record_recovery(report, self.kind.load(round))

    def start_afresh(self, report: RecoveryReport) -> None:
        mend_journal(report, self.kind, JOURNAL_PATH)
        if paths := list(self.merge_rules([])):
            for path in filter(self.store.files.exists, paths):
                report.replace(path, None)
            report.say(self.store.path, "fresh", "put aside with its notes; the code is as it was")

    def merge_rules(self, candidates: list[str]) -> dict[str, MergeRule]:
        if not self.store.is_in_use():
            return {}
        return {self.store.path: "state", JOURNAL_PATH: "journal", **self.prose}

    def gives_way(self, mine: Round, other: Round) -> bool:
        return mine.complete and other.number > mine.number

    def mend_prose(self, report: RecoveryReport) -> None:
        return

    def latest_phase(self, report: RecoveryReport) -> tuple[int, str]:
        return 1, self.store.workflow.first_title or ""

    def _present(self) -> Round | None:
        """The state, unless it is damaged. A cut among the boxes leaves a file that reads well."""
        with suppress(DidpError):
            round = self.store.read()
            lacks_boxes = any(each.code == "missing_checkpoint" for each in self.store.warnings)
            if round and not (lacks_boxes and not round.last_action and not round.next_step):
                return round
        return None

    def _rebuild_state(self, report: RecoveryReport) -> Round:
        store = self.store
        remains = report.remains_of(store.path).replace("\r", "")
        named = {(int(number), plain(title)) for number, title in PHASE_LINE.findall(remains)}
        phase = named.pop() if len(named) == 1 else None
        events = Journal(store.files, JOURNAL_PATH).events
        committed = next(committed_versions(store), None)
        journalled = events and replayed_round(store, JOURNAL_PATH, events[-1].round)
        least = phase[0] if phase else 0  # a game can have gone on without didp
        source: Source
        if journalled and journalled.number >= least and not abandonment(events):
            round, source, said = journalled, "journal", JOURNAL_PATH
            lost = f"{HAND_EDITS} didp last wrote it"
        elif committed and committed.round and committed.round.number >= least:
            round, source, said = committed.round, "git", f"commit {committed.commit[:10]}"
            lost = "progress since that commit"
        else:
            number, title = phase or self.latest_phase(report)
            round = Round(store.workflow.name, f"phase-{number}", title, number)
            source, said, lost = "artifacts", self.evidence, "ticks that no file proves"
            round.last_action = f"Rebuilt {store.path} from {said}"
        report.replace(store.path, committed.data if committed else None)
        store.write(None, round)
        if source == "artifacts":  # only now, since one of the proofs is that the file is there
            work = self.kind.load(round)
            claim_what_holds(work)
            point_ahead(work)
            store.write(None, round)
        report.say(store.path, source, f"rebuilt from {said}")
        report.lost.append(f"{store.path}: {lost}")
        return round
