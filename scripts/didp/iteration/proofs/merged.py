"""`merged`: the archive record is on the base branch. So a squash merge counts."""

from dataclasses import replace

from didp.engine.model.claims import HOLDS, Finding, attested, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.storage.loaded_round import LoadedRound
from didp.system import ci
from didp.system.problems import Problem

USAGE = Usage(store="iteration")


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    work = context.work
    git, record = work.project.git, work.place("{record}")
    base = ci.target_branch() or work.base_branch
    if not git.present and not (work.project.root / ".git").exists():
        return [attested("there is no git repository, so there is nothing to merge into")]
    if is_merged(work):
        return [HOLDS]
    message = f"{record} is not on the base branch {base} yet"
    fix = "Commit the work and have it merged; fetch if that happened elsewhere."
    if git.branch == base:
        left = ", ".join(work.uncommitted()[:8]) if git.blobs("HEAD", [record]) else record
        message, fix = f"the work is not committed yet, with {left or record}", "Commit it."
    elif _refs_with_record(work):
        message = f"{record} is on the base branch {base}, but not all of the work is"
    elif not base_refs(work):
        message = f"this clone has no base branch {base}" if base else "the base branch is unknown"
        fix = "Fetch it, or set `base_branch` in .didp/config.yaml."
    problem = Problem("not_merged", message, f"{fix} Then run `didp resume`.")
    if git.branch != base and git.blobs("HEAD", [record]) and not work.uncommitted():
        problem = replace(problem, ask=f"The work is committed. How should it get onto {base}?")
    return [unmet(problem)]


def is_merged(work: LoadedRound) -> bool:
    refs = _refs_with_record(work)
    uncommitted = work.uncommitted() if refs else []
    return any(_has_the_work(work, ref, uncommitted) for ref in refs)


def _refs_with_record(work: LoadedRound) -> list[str]:
    git, record = work.project.git, work.place("{record}")
    return [r for r in base_refs(work) if git.blobs(r, [record]) and not _is_a_namesake(work, r)]


def _has_the_work(work: LoadedRound, ref: str, uncommitted: list[str]) -> bool:
    git = work.project.git
    if f'"to": "{work.sequence[-1]}"' in (git.show(ref, work.journal.path) or ""):
        return not (uncommitted and _was_left_out(work, ref, uncommitted))
    # A record that was committed early does not vouch for the edits made since.
    if uncommitted:
        return False
    own = [path for path in git.changed(f"{ref}...HEAD") if work.tree.is_content(path)]
    landing = git.ask("log", "-1", "--format=%H", ref, "--", work.place("{record}")) or ref
    ours = git.blobs("HEAD", own)
    return any(git.blobs(theirs, own) == ours for theirs in (ref, landing))


def _was_left_out(work: LoadedRound, ref: str, uncommitted: list[str]) -> bool:
    """A task's file never got into a commit, as happens to new files with `git commit -a`."""
    ledger = work.ledger
    before: dict[str, str | None] = {}
    for task in (task for task in work.tasks() if task.id in work.round.tasks_done):
        at_lock = ledger.lock.baselines.get(task.id, {}) if ledger.lock else {}
        before |= {ledger.moved_to(path): None for path in task.get("creates")}
        before |= {ledger.moved_to(path): hash or None for path, hash in at_lock.items()}
    paths = [path for path in uncommitted if path in before and work.files.exists(path)]
    there = work.project.git.blobs(ref, paths)
    return any(there.get(path) == before[path] for path in paths)


def _is_a_namesake(work: LoadedRound, ref: str) -> bool:
    """Two clones that start the same goal on the same day get the same id."""
    ours = [event["at"] for event in work.journal.events[:1] if event["event"] == "start"]
    theirs = work.project.git.show(ref, work.journal.path) or ""
    return bool(ours) and '"event": "start"' in theirs and ours[0] not in theirs


def base_refs(work: LoadedRound) -> list[str]:
    """Where this clone has the base branch. A checkout in CI often has no branches at all."""
    git = work.project.git
    # The target of a pull request outranks what the files in that pull request say.
    if target := ci.target_branch():
        return git.refs_of(target) or ci.fetched_tips(git, target)
    base = work.base_branch or ""
    is_built = git.head and ci.built_branch() == base
    return ["HEAD"] if is_built else git.refs_of(base) or ci.fetched_tips(git, base)
