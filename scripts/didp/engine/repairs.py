"""Count attempts at a repair in the journal, so that the bound holds across conversations."""

from didp.engine.model.events import CheckFailed, CheckPassed
from didp.engine.model.route import Assessment
from didp.engine.storage.loaded_round import LoadedRound


def count_repairs(work: LoadedRound, assessment: Assessment) -> None:
    if assessment.blockers or any(claim.is_false for claim in assessment.claims):
        return
    if work.kind.has_arrived(work):  # each clone would change the merged journal
        return
    failures = work.ledger.failures
    findings = [f for claim in assessment.claims for f in claim.findings or () if f.check]
    unsettled = {finding.check for finding in findings if not finding.passes}
    if cleared := sorted({f.check or "" for f in findings if f.check in failures} - unsettled):
        summary = f"{', '.join(cleared)} passed again"
        work.record(CheckPassed(summary=summary, cleared=cleared, quiet=True))

    failing = (finding for claim in assessment.gating() for finding in claim.failing("command"))
    contents = {finding.check: finding.evidence["content"] for finding in failing if finding.check}
    for name, content in contents.items():
        last = failures.get(name)
        if last is None or last.fingerprint != content:
            attempts = last.attempts + 1 if last else 0
            work.record(
                CheckFailed(
                    summary=f"{name} failed",
                    check=name,
                    fingerprint=content,
                    attempts=attempts,
                    quiet=True,
                )
            )
