"""`merged`: the archive record is on the base branch. So a squash merge counts."""

from contextlib import suppress
from dataclasses import replace

from didp.engine.model.claims import HOLDS, Finding, attested, unmet
from didp.engine.model.events import Event, Started, of_type
from didp.engine.model.workflow import Workflow
from didp.engine.proofs.context import ProofContext
from didp.engine.registry import Role, provides
from didp.engine.storage.journal import parse_journal
from didp.engine.storage.project import Project
from didp.iteration.iteration import Iteration
from didp.iteration.layout import record_of
from didp.system import ci
from didp.system.problems import Problem
from didp.text.decoding import FormatError


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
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


def is_merged(work: Iteration) -> bool:
    refs = _refs_with_record(work)
    uncommitted = work.uncommitted() if refs else []
    return any(_has_the_work(work, ref, uncommitted) for ref in refs)


def _refs_with_record(work: Iteration) -> list[str]:
    git, record = work.project.git, work.place("{record}")
    return [r for r in base_refs(work) if git.blobs(r, [record]) and not _is_a_namesake(work, r)]


def _has_the_work(work: Iteration, ref: str, uncommitted: list[str]) -> bool:
    git = work.project.git
    if any(event.to == work.sequence[-1] for event in events_at(work, ref)):
        return not (uncommitted and _was_left_out(work, ref, uncommitted))
    # A record that was committed early does not vouch for the edits made since.
    if uncommitted:
        return False
    own = [path for path in git.changed(f"{ref}...HEAD") if work.tree.is_content(path)]
    landing = git.ask("log", "-1", "--format=%H", ref, "--", work.place("{record}")) or ref
    ours = git.blobs("HEAD", own)
    return any(git.blobs(theirs, own) == ours for theirs in (ref, landing))


def _was_left_out(work: Iteration, ref: str, uncommitted: list[str]) -> bool:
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


def _is_a_namesake(work: Iteration, ref: str) -> bool:
    """Two clones that start the same goal on the same day get the same id."""
    ours, theirs = of_type(work.journal.events[:1], Started), of_type(events_at(work, ref), Started)
    return bool(ours and theirs) and ours[0].at not in [event.at for event in theirs]


def events_at(work: Iteration, ref: str) -> list[Event]:
    path = work.journal.path
    with suppress(FormatError):
        return list(parse_journal(work.project.git.content(ref, path) or b"").values())
    return []


def record_has_landed(project: Project, workflow: Workflow, id: str, at: str | None) -> bool:
    """For a round that is not checked out, so that only its record can be asked about."""
    if not (at in workflow.checkpoints and provides(workflow.checkpoints[at], Role.LANDING)):
        return False
    refs = project.git.refs_of(project.base_branch or "")
    return any(project.git.blobs(ref, [record_of(id)]) for ref in refs)


def base_refs(work: Iteration) -> list[str]:
    """Where this clone has the base branch. A checkout in CI often has no branches at all."""
    git = work.project.git
    # The target of a pull request outranks what the files in that pull request say.
    if target := ci.target_branch():
        return git.refs_of(target) or ci.fetched_tips(git, target)
    base = work.base_branch or ""
    is_built = git.head and ci.built_branch() == base
    return ["HEAD"] if is_built else git.refs_of(base) or ci.fetched_tips(git, base)
