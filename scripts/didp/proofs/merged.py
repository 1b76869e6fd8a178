"""`merged`: the archive record is on the base branch. So a squash merge counts."""

from didp.core.claims import HOLDS, Finding, attested, unmet
from didp.core.problems import Problem
from didp.proofs._trial import Trial
from didp.stores.work import Work


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    work = trial.work
    git, base, record = work.project.git, work.base_branch, work.place("{record}")
    if not git.present:
        return [attested("there is no git repository, so there is nothing to merge into")]
    if is_merged(work):
        return [HOLDS]
    message = f"{record} is not on the base branch {base} yet"
    fix = "Commit the work and have it merged; fetch if that happened elsewhere."
    if git.branch == base:
        message, fix = f"{record} is not committed yet", "Commit the work."
    elif not base or not git.refs_of(base):
        message = f"this clone has no base branch {base or ''}".strip()
        fix = "Fetch it, or set `base_branch` in .didp/config.yaml."
    return [unmet(Problem("not_merged", message, f"{fix} Then run `didp advance`."))]


def is_merged(work: Work) -> bool:
    git, base = work.project.git, work.base_branch
    return any(git.blobs(ref, [work.place("{record}")]) for ref in git.refs_of(base or ""))
