"""`merged`: the archive record is on the base branch. So a squash merge counts."""

from dataclasses import replace

from didp.core.claims import HOLDS, Finding, attested, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.proofs._trial import Trial
from didp.stores.work import Work
from didp.system import ci

USAGE = Usage(store="iteration")


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    work = trial.work
    git, record = work.project.git, work.place("{record}")
    base = ci.target_branch() or work.base_branch
    if not git.present and not (work.project.root / ".git").exists():
        return [attested("there is no git repository, so there is nothing to merge into")]
    if is_merged(work):
        return [HOLDS]
    message = f"{record} is not on the base branch {base} yet"
    fix = "Commit the work and have it merged; fetch if that happened elsewhere."
    if git.branch == base:
        message, fix = f"the work is not committed yet, with {record}", "Commit it."
    elif not base_refs(work):
        message = f"this clone has no base branch {base}" if base else "the base branch is unknown"
        fix = "Fetch it, or set `base_branch` in .didp/config.yaml."
    problem = Problem("not_merged", message, f"{fix} Then run `didp resume`.")
    if git.branch != base and git.blobs("HEAD", [record]) and not work.uncommitted():
        problem = replace(problem, ask=f"The work is committed. How should it get onto {base}?")
    return [unmet(problem)]


def is_merged(work: Work) -> bool:
    git, record = work.project.git, work.place("{record}")
    refs = [r for r in base_refs(work) if git.blobs(r, [record]) and not _is_a_namesake(work, r)]
    # A record that was committed early does not vouch for the edits made since.
    saw_the_end = any(
        f'"to": "{work.sequence[-1]}"' in (git.show(ref, work.journal.path) or "") for ref in refs
    )
    return bool(refs) and (saw_the_end or not work.uncommitted())


def _is_a_namesake(work: Work, ref: str) -> bool:
    """Two clones that start the same goal on the same day get the same id."""
    ours = [event["at"] for event in work.journal.events[:1] if event["event"] == "start"]
    theirs = work.project.git.show(ref, work.journal.path) or ""
    return bool(ours) and '"event": "start"' in theirs and ours[0] not in theirs


def base_refs(work: Work) -> list[str]:
    """Where this clone has the base branch. A checkout in CI often has no branches at all."""
    git = work.project.git
    # The target of a pull request outranks what the files in that pull request say.
    if target := ci.target_branch():
        return git.refs_of(target) or ci.fetched_tips(git, target)
    base = work.base_branch or ""
    is_built = git.head and ci.built_branch() == base
    return ["HEAD"] if is_built else git.refs_of(base) or ci.fetched_tips(git, base)
