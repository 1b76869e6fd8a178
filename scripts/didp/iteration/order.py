"""The order of a plan's tasks, from their `after:` lines."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from didp.engine.model.document import Entry, Flaw


def waiting(open_tasks: list[Entry]) -> dict[str, list[str]]:
    """For each open task, the open tasks that have to come first."""
    still_open = {task.id for task in open_tasks}
    found = {t.id: [id for id in t.get("after") if id in still_open] for t in open_tasks}
    if found and all(found.values()):  # a circle, in a plan locked when `after:` was a remark
        found[open_tasks[0].id] = []
    return found


def order_flaws(tasks: list[Entry]) -> Iterator[Flaw]:
    by_id = {task.id: task for task in tasks}
    for task in tasks:
        for id in task.get("after"):
            if id not in by_id:
                cause = f"{task.id} comes after {id}, which the plan does not have"
                yield Flaw(task.line, cause, "Give only ids of tasks there, or take the line out.")
    try:
        TopologicalSorter({task.id: task.get("after") for task in tasks}).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        cause = f"these tasks wait for each other: {' after '.join(circle)}"
        yield Flaw(by_id[circle[0]].line, cause, "Take out one of their `after:` lines.")
