"""What the records add up to: the promises that stand, and those that were retired."""

from dataclasses import replace
from typing import NamedTuple

from didp.engine.model.round import Round
from didp.engine.registry import Role, provides
from didp.engine.session import Session
from didp.engine.storage.project import Project
from didp.iteration.layout import journal_of
from didp.promises.records import Promise, Record, all_records
from didp.system.problems import Problem, warning


class Book(NamedTuple):
    standing: list[Promise]  # oldest first
    retired: dict[str, str]  # by a promise's id, a sentence about its end
    goals: dict[str, str]  # by iteration
    problems: list[Problem]


def read_book(project: Project, without: str | None) -> Book:
    """Of the finished iterations in this checkout, but for the one named."""
    records = all_records(project, without)
    finished = [record for record in records if is_finished(project, record)]
    promises = [promise for record in finished for promise in record.promises]
    retired = {id: f"{p.id} replaced it: {p.text}" for p in promises for id in p.supersedes}
    words: dict[str, str] = {}
    for record in finished:
        for id, why in record.changes.retired.items():
            retired[id] = f"{record.id} retired it: {why}"
        words |= record.changes.reworded
    promises = [replace(p, text=words[p.id]) if p.id in words else p for p in promises]
    commands = {id: line for record in finished for id, line in record.new_checks.items()}
    return Book(
        with_checks([promise for promise in promises if promise.id not in retired], commands),
        retired,
        {record.id: record.title for record in finished},
        [_unreadable(record) for record in records if record.damage],
    )


def merged_book(session: Session) -> Book:
    """The round that is under way has promised nothing yet, even if it is ready to merge."""
    slot = session.slots.get("iteration")
    under_way = slot.work.round.id if slot and slot.work and slot.under_way else None
    return read_book(session.project, without=under_way)


def superseded_items(session: Session, iteration: str) -> dict[str, str]:
    """By the id of each of that iteration's items that is retired, how it has ended."""
    places = ((id.partition("/"), end) for id, end in merged_book(session).retired.items())
    return {item: end for (of, _, item), end in places if of == iteration}


def is_finished(project: Project, record: Record) -> bool:
    """A journal ends before the merge, so it counts once only the merge is left."""
    if record.complete or not (workflow := project.workflows.get(record.workflow)):
        return record.complete
    at = Round(record.workflow, record.id, claimed=record.claimed).first_open(workflow.sequence())
    return at is not None and provides(workflow.checkpoints[at], Role.LANDING)


def with_checks(promises: list[Promise], commands: dict[str, str]) -> list[Promise]:
    return [
        replace(each, checks=[commands[each.id]], waived=None) if each.id in commands else each
        for each in promises
    ]


def by_command(promises: list[Promise]) -> dict[str, list[Promise]]:
    """What there is to run. A waived item never held, so nothing can break it."""
    groups: dict[str, list[Promise]] = {}
    for promise in promises:
        for command in () if promise.waived is not None else dict.fromkeys(promise.checks):
            groups.setdefault(command, []).append(promise)
    return groups


def _unreadable(record: Record) -> Problem:
    message = f"the promises of {record.id} cannot be read: {record.damage}"
    problem = warning("promises_unreadable", message, "Put its journal back with git.")
    return replace(problem, file=journal_of(record.id))
