"""`merged`: the record and the work are on the base branch. A squash merge counts."""

from contextlib import suppress
from dataclasses import replace

from didp.engine.model.claims import HOLDS, Finding, attested, unmet
from didp.engine.model.events import Event, Started, of_type
from didp.engine.model.route import QUESTION_BYTES
from didp.engine.model.workflow import Workflow
from didp.engine.proofs.context import ProofContext
from didp.engine.registry import Role, provides
from didp.engine.storage.project import Project
from didp.iteration.after_merge import checks_on_merged_files, run_the_checks
from didp.iteration.changes import base_refs, own_changes, planned, work_files
from didp.iteration.iteration import Iteration
from didp.iteration.layout import record_of
from didp.iteration.needed_files import IGNORED_FILES, needed_on_record, possible_notes
from didp.iteration.records import events_of
from didp.proving.change import BaselineUnavailable
from didp.proving.checks import Checks
from didp.system import ci
from didp.system.globs import compile_globs
from didp.system.listing import NEVER_CONTENT
from didp.system.problems import Problem
from didp.text.escaping import listed
from didp.text.naming import Hashes


def prove(context: ProofContext[Iteration], _: list[str]) -> list[Finding]:
    work = context.work
    git, record = work.project.git, work.place("{record}")
    base = ci.target_branch() or work.base_branch
    if not git.present and not (work.project.root / ".git").exists():
        return [attested("there is no git repository, so there is nothing to merge into")]
    if ref := _ref_with_the_work(work):
        return checks_on_merged_files(context, ref) or [HOLDS]
    message = f"{record} is not on the base branch {base} yet"
    fix = "Commit the work and have it merged; fetch if that happened elsewhere."
    if refs := _refs_with_record(work):
        paths = min((_left_out(work, ref) for ref in refs), key=len)
        message = f"the record is on the base branch {base}, but this work is not: {listed(paths)}"
        fix = "Commit it and have it merged too. If a file is not part of the work, take it out."
        if git.ignored(paths):
            fix = (
                "Git ignores it: mend .gitignore or use `git add -f`, then commit and merge it. "
                "If a tool writes it in each clone, a person runs "
                f"`didp approve --waive {IGNORED_FILES} --reason '<why>'`."
            )
    elif git.ignored([record]):
        message, fix = f"git ignores {record}, so it can never be merged", "Mend .gitignore."
    elif git.branch == base:
        message, fix = f"the work is not committed yet, with {record}", "Commit it."
    elif not base_refs(work):
        message = f"this clone has no base branch {base}" if base else "the base branch is unknown"
        fix = "Fetch it, or set `base_branch` in .didp/config.yaml."
    problem = Problem("not_merged", message, f"{fix} Then run `didp resume`.")
    if is_on_a_base_that_lacks_some(work):
        ask = f"This clone lacks {listed(paths)} too. Will its author commit and merge that?"
        return [*run_the_checks(context), unmet(replace(problem, ask=ask))]
    if files := _still_to_commit(work):
        ask = f"Review the work, and commit it. Its files: {', '.join(files)}."
        if len(ask.encode()) > QUESTION_BYTES:
            ask = f"Review the work, and commit it. Its {len(files)} files are listed above."
            work.notices.append("To commit:\n" + "\n".join(f"  {path}" for path in files))
        return [unmet(replace(problem, ask=ask))]
    if git.branch != base and base_refs(work):
        problem = replace(problem, ask=f"The work is committed. How should it get onto {base}?")
    return [unmet(problem)]


def is_merged(work: Iteration) -> bool:
    return _ref_with_the_work(work) is not None


def is_on_a_base_that_lacks_some(work: Iteration) -> bool:
    """True in a clone of the base branch that has the finished record, and not the rest."""
    git = work.project.git
    for ref in _refs_with_record(work):
        is_finished = any(event.to == work.sequence[-1] for event in events_at(work, ref))
        has_no_more = git.ask("merge-base", "--is-ancestor", "HEAD", ref) is not None
        if is_finished and has_no_more and not _still_to_commit(work):
            return True
    return False


def is_checked_as_merged(work: Iteration) -> bool:
    """By the results that there are. It runs nothing."""
    ref = _ref_with_the_work(work)
    context = ProofContext(work, Checks("none"), work.sequence[-1], [])
    return ref is not None and not checks_on_merged_files(context, ref)


def _ref_with_the_work(work: Iteration) -> str | None:
    return next((ref for ref in _refs_with_record(work) if not _left_out(work, ref)), None)


def _still_to_commit(work: Iteration) -> list[str]:
    """The work and its records, without the user's notes and what checks have left."""
    git, wanted = work.project.git, _files_to_merge(work)
    others = set(work.tree.check_outputs)
    with suppress(BaselineUnavailable):
        others.update(possible_notes(work))
    if at_start := work.ledger.at_start:
        present = work.tree.files
        before = at_start["files"] if isinstance(at_start["files"], dict) else {}
        others.update(path for path, content in before.items() if present.get(path, "") == content)
    own_folder = (work.place("{dir}"), ".didp/")
    paths = [
        path
        for path in git.uncommitted()
        if path in wanted or path not in others
        if path.startswith(own_folder) or NEVER_CONTENT.isdisjoint(path.split("/"))
    ]
    ignored = git.ignored(list(wanted)) if wanted else []
    return [*paths, *(f"{p} (which git ignores)" for p in ignored if work.files.exists(p))]


def _files_to_merge(work: Iteration) -> dict[str, list[str]]:
    needed = {path: ["", content] for path, content in needed_on_record(work).items()}
    return needed | (work.ledger.finished_files or _task_files(work))


def _refs_with_record(work: Iteration) -> list[str]:
    git, record = work.project.git, work.place("{record}")
    return [r for r in base_refs(work) if git.blobs(r, [record]) and not _is_a_namesake(work, r)]


def _left_out(work: Iteration, ref: str) -> list[str]:
    """The files of the work that `ref` lacks, though it has the record."""
    git = work.project.git
    landing = git.ask("log", "-1", "--format=%H", ref, "--", work.place("{record}")) or ref
    if not any(event.to == work.sequence[-1] for event in events_at(work, ref)):
        # A record that was committed early does not vouch for the edits made since.
        apart = (
            git.changed(f"{ref}...HEAD")
            if git.ask("merge-base", ref, "HEAD")
            else git.changed(ref, "HEAD")
        )
        own = [path for path in apart if work.tree.is_content(path)]
        ours, theirs = git.blobs("HEAD", own), [git.blobs(each, own) for each in (ref, landing)]
        if missing := work.uncommitted() + [
            p for p in own if all(t.get(p) != ours.get(p) for t in theirs)
        ]:
            return missing
    files = _files_to_merge(work)
    tip, landed = (git.blobs(each, list(files)) for each in (ref, landing))
    differing = [
        p for p, (_, final) in files.items() if final not in (tip.get(p, ""), landed.get(p, ""))
    ]
    named = compile_globs([*planned(work, work.tasks()), *needed_on_record(work)])
    present = work.tree.hashes_of(differing) if differing else {}
    # Where a shallow clone's history ends, a file that never came looks like one removed later.
    sees_the_landing = not differing or not _is_cut_off(work, landing)
    return [
        path
        for path in differing
        if _is_an_earlier_version(
            work,
            path,
            {tip.get(path, ""), landed.get(path, "")},
            files[path],
            present[path],
            sees_the_landing and bool(named.match(path)),
        )
    ]


def _is_cut_off(work: Iteration, commit: str) -> bool:
    git = work.project.git
    return git.is_shallow and not git.ask("rev-parse", "--quiet", "--verify", f"{commit}^")


def _is_an_earlier_version(
    work: Iteration,
    path: str,
    on_base: set[str],
    versions: list[str],
    present: str,
    is_planned: bool,
) -> bool:
    """Return True if the base branch has only an older version of this file."""
    git, (before, final) = work.project.git, versions
    if on_base == {before}:
        # A file that no task names may have been taken out again on purpose.
        branches = (git.ask("for-each-ref", "--format=%(refname)", "refs/heads") or "").split()
        kept_elsewhere = (git.blobs(b, [path]).get(path, "") == final for b in branches)
        return is_planned or present != before or any(kept_elsewhere)
    began = (work.ledger.at_start or {"commit": None})["commit"]
    commits = (git.ask("log", "--format=%H", f"{began}..HEAD", "--", path) or "").split()
    return present == final and on_base <= {git.blobs(c, [path]).get(path, "") for c in commits}


def _task_files(work: Iteration) -> dict[str, list[str]]:
    """List the finished tasks' files, for work whose own files were never listed.

    That is so if it was kept by hand, or was finished in a clone that lacks its first commit.
    """
    ledger = work.ledger
    before: Hashes = {}
    for task in (task for task in work.tasks() if task.id in work.round.tasks_done):
        at_lock = ledger.lock.baselines.get(task.id, {}) if ledger.lock else {}
        before |= {
            ledger.moved_to(p): h
            for p, h in (dict.fromkeys(task.get("creates"), "") | at_lock).items()
        }
    paths = [p for p in before if work.files.is_inside(p) and (work.project.root / p).is_file()]
    return {path: [before[path], now] for path, now in work.tree.hashes_of(paths).items()}


def finished_files(work: Iteration) -> dict[str, list[str]]:
    """Each file that has to reach the base branch, with its hash before and after the work."""
    git, files = work.project.git, {}
    tasks = work.proven_tasks()
    with suppress(BaselineUnavailable):
        change, notes = own_changes(work), set(possible_notes(work))
        for path in work_files(work, change):
            if path not in notes and not (work.project.root / path).is_dir():
                versions = (change.before[path], work.tree.files.get(path, ""))
                files[path] = [version.removesuffix("+x") for version in versions]
    created = [work.ledger.moved_to(path) for task in tasks for path in task.get("creates")]
    ignored = (
        [path for path in git.ignored(created) if (work.project.root / path).is_file()]
        if created
        else []
    )
    return files | {path: ["", now] for path, now in work.tree.hashes_of(ignored).items()}


def _is_a_namesake(work: Iteration, ref: str) -> bool:
    """Two clones that start the same goal on the same day get the same id."""
    ours, theirs = of_type(work.journal.events[:1], Started), of_type(events_at(work, ref), Started)
    return bool(ours and theirs) and ours[0].at not in [event.at for event in theirs]


def events_at(work: Iteration, ref: str) -> list[Event]:
    return events_of(work.project, work.round.id, ref)


def record_has_landed(project: Project, workflow: Workflow, id: str, at: str | None) -> bool:
    """For a round that is not checked out, so that only its record can be asked about."""
    if not (at in workflow.checkpoints and provides(workflow.checkpoints[at], Role.LANDING)):
        return False
    refs = project.git.refs_of(project.base_branch or "")
    return any(project.git.blobs(ref, [record_of(id)]) for ref in refs)
