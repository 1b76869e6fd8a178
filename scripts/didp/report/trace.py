"""Trace what was promised to the work that was done and the evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from didp.engine.model.claims import Claim
from didp.engine.model.document import FILE_PROOFS, PROOF_FIELDS, Entry
from didp.engine.model.events import Advanced, Event, Proven
from didp.engine.model.ledger import Ledger
from didp.engine.model.round import Round

# `stale`: it passed when it was recorded, and has no result on the present files.
Status = Literal["proven", "attested", "dropped", "stale", "open", "fails"]
_BEST_TO_WORST: tuple[Status, ...] = ("proven", "attested", "dropped", "stale", "open", "fails")
_BY_HAND = "claimed in a state that was kept by hand"


@dataclass(frozen=True)
class Evidence:
    status: Status
    text: str
    code: str = ""  # a command or a path

    @property
    def is_plan(self) -> bool:
        """It only repeats a line of the plan, such as `creates: app.py`."""
        return bool(self.code) and self.text in PROOF_FIELDS


@dataclass(frozen=True)
class Traced:
    """An acceptance item, a task or a checkpoint."""

    id: str
    title: str
    status: Status
    evidence: list[Evidence] = field(default_factory=list)
    parts: list["Traced"] = field(default_factory=list)
    at: str = ""
    commit: str = ""


def worst_status(statuses: list[Status]) -> Status:
    return max(statuses, key=_BEST_TO_WORST.index, default="proven")


@dataclass(frozen=True)
class Tracer:
    round: Round
    ledger: Ledger
    dropped: Mapping[str, str] = field(default_factory=dict)
    # What the proofs say of the present files. Empty for a round that is history.
    present: dict[str, Claim] = field(default_factory=dict)

    def item(self, item: Entry, checkpoint: str, tasks: list[Traced]) -> Traced:
        """An acceptance item, which is proven at `checkpoint`."""
        base = self._recorded(checkpoint, checkpoint in self.round.claimed)
        evidence = [self._command(checkpoint, item.id, run, base) for run in item.get("check")]
        approved = f"{checkpoint}:{item.id}" in self.ledger.approvals
        for how in item.get("manual"):
            if approved:
                evidence.append(Evidence("attested", f"approved by a person: {how}"))
            elif base.status == "open":
                evidence.append(Evidence("open", f"a person has yet to approve: {how}"))
            else:
                evidence.append(Evidence("attested", _BY_HAND))
        if not evidence:
            evidence = [base if base.status != "proven" else Evidence("attested", "has no proof")]
        return replace(self._traced(item.id, item.title, evidence, checkpoint), parts=tasks)

    def task(self, task: Entry) -> Traced:
        if task.id in self.dropped:
            why = Evidence("dropped", self.dropped[task.id])
            return Traced(task.id, task.title, "dropped", [why])
        base = self._recorded(task.id, task.id in self.round.tasks_done)
        failures = self._failures(task.id)
        on_disk = "open" if failures else base.status
        evidence = [
            Evidence(on_disk, kind, path) for kind in FILE_PROOFS for path in task.get(kind)
        ]
        if base.status == "open":
            evidence += [Evidence("open", "check", run) for run in task.get("check")]
            evidence += [Evidence("open", f"manual: {how}") for how in task.get("manual")]
            return Traced(task.id, task.title, "open", evidence)
        evidence += [self._command(task.id, task.id, run, base) for run in task.get("check")]
        evidence += [*self._on_trust(task.id, base), *failures]
        return self._traced(task.id, task.title, evidence or [base], task.id)

    def checkpoint(self, id: str, title: str, leave_out: frozenset[str] = frozenset()) -> Traced:
        """With all its checks but those named in `leave_out`."""
        base = self._recorded(id, id in self.round.claimed)
        if base.status == "open":
            return Traced(id, title, "open")
        evidence = [
            self._command(id, row["check"], row["run"], base)
            for row in self._rows(id)
            if "run" in row and row["check"] not in leave_out
        ]
        evidence += [*self._on_trust(id, base), *self._failures(id)]
        claim = self.present.get(id)
        for finding in claim.failing("command") if claim else ():
            if finding.problem and not any(row.status == "fails" for row in evidence):
                evidence.append(Evidence("fails", finding.problem.message))
        return self._traced(id, title, evidence, id)

    def _recorded(self, id: str, claimed: bool) -> Evidence:
        if id in self.ledger.passed and claimed:
            return Evidence("proven", "recorded")
        if claimed and id in self.ledger.inherited:
            return Evidence("attested", _BY_HAND)
        if claimed:
            return Evidence("attested", "claimed in the state file, with no event in the journal")
        return Evidence("open", "not proven yet")

    def _command(self, claim_id: str, name: str, run: str, base: Evidence) -> Evidence:
        if name in self.ledger.waivers:
            return Evidence("attested", f"waived: {self.ledger.waivers[name]}", run)
        claim = self.present.get(claim_id)
        findings = [f for f in (claim and claim.findings) or () if f.check == name]
        for finding in findings:
            if finding.evidence.get("run") == run and finding.verdict == "fails":
                return Evidence("fails", "fails on the present files", run)
            if finding.evidence.get("run") == run and finding.verdict == "holds":
                return Evidence("proven", "passes", run)
        if base.status != "proven":
            return replace(base, code=run)
        if claim and (claim.findings is None or any(not f.passes for f in findings)):
            return Evidence("stale", "passed earlier; no result for the present files", run)
        if not any(row.get("run") == run for row in self._rows(claim_id)):
            return Evidence("attested", "the journal has no run of it", run)
        return Evidence("proven", "passed", run)

    def _own_event(self, id: str) -> Proven | None:
        """A claim may also have been proven in passing, by a later checkpoint's event."""
        event = self.ledger.passed.get(id)
        return None if isinstance(event, Advanced) and event.checkpoint != id else event

    def _rows(self, id: str) -> list[dict[str, Any]]:
        return self.ledger.evidence(id) if self._own_event(id) else []

    def _on_trust(self, id: str, base: Evidence) -> list[Evidence]:
        whys = [row["attested"] for row in self._rows(id) if "attested" in row]
        if (event := self._own_event(id)) and event.not_needed:
            whys.append(f"not needed: {event.not_needed}")
        whys += [base.text] * (base.status == "attested")
        return [Evidence("attested", why) for why in dict.fromkeys(whys)]

    def _failures(self, id: str) -> list[Evidence]:
        claim = self.present.get(id)
        failing = claim.failing("artifact", "person") if claim and claim.claimed else []
        return [Evidence("fails", f.problem.message) for f in failing if f.problem]

    def _traced(self, id: str, title: str, evidence: list[Evidence], passed_as: str) -> Traced:
        event = self.ledger.passed.get(passed_as) or Event(summary="")
        status = worst_status([row.status for row in evidence])
        return Traced(id, title, status, evidence, [], event.at, event.commit or "")
