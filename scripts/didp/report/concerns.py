"""What a reviewer has to see first."""

from dataclasses import dataclass, field
from typing import Any, Literal

from didp.engine.findings import problems_and_todo, warnings_of
from didp.engine.model.route import Assessment, decide
from didp.engine.storage.loaded_round import LoadedRound
from didp.report.timeline import Diff
from didp.report.trace import Traced

_TOLD_OTHERWISE = ("test_changed", "not_shown")  # each has a concern of its own


@dataclass(frozen=True)
class Concern:
    kind: Literal["changed test", "weak", "untested", "unplanned", "superseded", "warning"]
    text: str
    diffs: list[Diff] = field(default_factory=list)


def alerts(work: LoadedRound, assessment: Assessment) -> list[str]:
    """What `validate` calls a problem, and any command that fails. To await a yes is no fault."""
    problems, _ = problems_and_todo(work, assessment, decide(assessment))
    failing = [f.problem for claim in assessment.claims for f in claim.failing("command")]
    gate = assessment.open_checkpoint
    awaited = [finding.problem for finding in gate.failing("person")] if gate else []
    wrong = (p for p in (*problems, *failing) if p and p not in awaited)
    return list(dict.fromkeys(p.message for p in wrong if p.code not in _TOLD_OTHERWISE))


def warnings(work: LoadedRound, assessment: Assessment) -> list[Concern]:
    findings = (f for claim in assessment.claims for f in claim.findings or ())
    told = [f.problem for f in findings if "gap" in f.evidence or "blind_spot" in f.evidence]
    others = (p for p in warnings_of(work, assessment) if p not in told)
    return [Concern("warning", p.message) for p in others if p.code not in _TOLD_OTHERWISE]


def changed_tests(assessment: Assessment) -> list[Concern]:
    concerns = []
    for finding in (f for claim in assessment.claims for f in claim.findings or ()):
        if reasons := finding.evidence.get("bent"):
            who = "A person approved" if finding.verdict == "attested" else "Nobody has approved"
            diffs = [Diff(*pair) for pair in finding.evidence.get("diffs", {}).items()]
            concerns.append(Concern("changed test", f"{reasons}. {who} that.", diffs))
    return concerns


def blind_spots(assessment: Assessment) -> list[Concern]:
    """Each planted bug that was missed, with its change, and the changed code that nothing runs."""
    concerns = []
    for finding in (f for claim in assessment.claims for f in claim.findings or ()):
        if spot := finding.evidence.get("blind_spot"):
            diffs = [Diff(spot["file"], spot["diff"].splitlines())] if spot.get("diff") else []
            concerns.append(Concern("untested", spot["text"], diffs))
    return concerns


def weak_items(items: list[Traced], rows: dict[str, dict[str, Any]]) -> list[Concern]:
    concerns = []
    for item in (item for item in items if item.status == "passes"):
        why = rows[item.id].get("why", "nothing shows that it depends on the work")
        concerns.append(Concern("weak", f"{item.id} is not proven: its check passes, but {why}."))
    return concerns
