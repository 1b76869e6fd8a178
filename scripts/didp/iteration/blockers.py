"""What a person has to settle about the lock before any work goes on."""

from dataclasses import replace

from didp.engine.model.claims import Ask, Finding
from didp.engine.proofs.asking import APPROVE
from didp.engine.storage.loaded_round import LoadedRound
from didp.iteration.lock import Drift, drift
from didp.system.problems import Problem

AMENDMENT = "amendment"
ADOPTION = "adoption"
_RESTORE_OR_AMEND = (
    "Run `didp restore` to go back to what was agreed (the edited text is kept aside), "
    "or `didp amend --reason '<why>'` to change it."
)


def lock_blockers(work: LoadedRound) -> list[Finding]:
    if work.ledger.amending is not None:
        message = f"an amendment is open: {work.ledger.amending}"
        fix = f"Once the edits are made: {APPROVE} To call it off, run `didp restore`."
        diff = "\n".join(each.diff for each in drift(work))
        question = "Do you approve the amended text?"
        return [_blocker(Problem("amendment_open", message, fix, detail=diff), AMENDMENT, question)]
    findings = [_drifted(each) for each in drift(work)]
    if work.ledger.lock and work.round.locked is not True:
        message = f"a lock flag in {work.store.path} was changed by hand, which unlocks nothing"
        problem = Problem("lock_flag", message, _RESTORE_OR_AMEND, work.store.path)
        findings.append(
            _blocker(problem, "flag", "Should the lock stand? If not, it takes an amendment.")
        )
    return findings


def adoption_blockers(work: LoadedRound) -> list[Finding]:
    """A state that was kept by hand can claim a lock, but cannot say on which text."""
    gate = work.checkpoint_with(proof="locked")
    claims_lock = work.round.locked is not False or gate in work.ledger.inherited
    if not (gate and work.ledger.hand_kept and claims_lock) or work.ledger.lock:
        return []
    message = "this iteration was kept by hand and claims a lock, but nothing records its text"
    question = work.place("Is {spec}, with its plan, the agreed text as it stands now?")
    return [_blocker(Problem("lock_unknown", message, APPROVE), ADOPTION, question)]


def _drifted(found: Drift) -> Finding:
    path = found.locked.path
    message = f"{path} is locked, and has {'vanished' if found.vanished else 'been changed'}"
    problem = Problem("lock_broken", message, _RESTORE_OR_AMEND, path, detail=found.diff)
    return _blocker(problem, "drift", f"Should {path} be restored? If not, it takes an amendment.")


def _blocker(problem: Problem, key: str, question: str) -> Finding:
    return Finding("fails", replace(problem, ask=question), "person", ask=Ask(key, "", question))
