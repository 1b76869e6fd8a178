"""With `pull_requests: true`, a branch that is ready to merge changes no file that others change.

Its state file goes back to what the branch began with, and its round is read from its journal.
"""

from typing import TYPE_CHECKING

from didp.engine.model.events import Corrected, abandonment
from didp.engine.model.round import Round
from didp.engine.storage.journal import Journal
from didp.engine.storage.project import Project
from didp.iteration import records
from didp.iteration.changes import fork_point
from didp.iteration.iteration import Iteration
from didp.iteration.layout import journal_of
from didp.system.problems import DidpError
from didp.text.decoding import FormatError, decode

if TYPE_CHECKING:
    from didp.iteration.store import IterationStore


def round_on_record(project: Project, stated: Round | None) -> Round | None:
    """The round that this branch is about, if that is another one than the state file's.

    It is the latest that waits for its merge or, if none does, the latest that was merged.
    """
    bases = records.trunk_refs(project)
    is_busy = stated is not None and not records.is_ready(project, stated)
    if stated and is_busy and not _is_on(project, bases, stated.id):
        return None
    here = records.ids_here(project)

    def latest_first(ids: set[str]) -> list[str]:
        return records.latest_first(ids, lambda id: records.start_of(project, id))

    last = [] if is_busy else latest_first(here)[:1]
    for id in [*latest_first(here - records.ids_at(project, bases)), *last]:
        if stated and id == stated.id:
            return None
        journal = Journal(project.files, journal_of(id), project.cache)
        if round := records.ready_round(project, journal.events):
            return round
    return None


def _is_on(project: Project, refs: list[str], id: str) -> bool:
    return any(project.git.blobs(ref, [journal_of(id)]) for ref in refs)


def hand_back_state(store: "IterationStore", work: Iteration) -> None:
    """Put the state file back as the branch found it, once the round needs it no longer."""
    project, round = work.project, work.round
    is_given_up = bool(abandonment(work.events()))
    is_due = is_given_up or (records.is_ready(project, round) and store.on_record != round.id)
    if not is_due or project.git.is_mid_merge() or work.kind.has_landed(work):
        return
    if not (fork := _branch_point(work)):
        return
    try:
        before = decode(project.git.content(fork, store.path) or b"").text
        found = store.parse(before)
    except (FormatError, DidpError):  # didp was installed, or its state mended, on this branch
        return
    if found and found.id == round.id:  # the base has an earlier stage, which has to be replaced
        return
    if not is_given_up and work.unjournalled():
        work.record(Corrected(summary="Kept what the state said last", quiet=True))
        work.save()
    if store.own_part(work.files.read(store.path) or "") != store.own_part(before):
        copy = work.files.keep_aside(store.path)
        work.notices.append(
            f"{store.path} is as this branch found it, so that it cannot conflict. Your own edits "
            f"to it are in {copy}; to keep them, make them in a pull request of their own."
        )
    work.files.write(store.path, before)
    store.on_record = round.id


def _branch_point(work: Iteration) -> str | None:
    if work.project.git.branch == work.base_branch:
        return work.project.git.head
    # In a clone without the base branch, the commit on which the round began has to do.
    return fork_point(work) or next((event.commit for event in work.events()), None)
