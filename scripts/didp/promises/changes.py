"""What a round does to earlier promises with a person's yes: it retires or rewords them."""

from dataclasses import dataclass, field

from didp.engine.model.events import Event, of_type
from didp.promises.registry import ChangeAsked

RETIRE = "retire "  # begins what is approved when a promise ends with the change of its test


@dataclass(frozen=True)
class Changes:
    retired: dict[str, str] = field(default_factory=dict)  # by a promise's id: why
    reworded: dict[str, str] = field(default_factory=dict)  # by a promise's id: its new words


def requested_changes(events: list[Event], approvals: dict[str, str]) -> Changes:
    changes = Changes()
    for event in of_type(events, ChangeAsked):
        if approvals.get(event.grants or "") != event.key:
            continue
        if event.words:
            changes.reworded[event.promise] = event.words
        else:
            changes.retired[event.promise] = event.reason or ""
    return changes


def all_changes(events: list[Event], approvals: dict[str, str]) -> Changes:
    """With the promises that a person let go together with their tests."""
    changes = requested_changes(events, approvals)
    for what in (key.partition(":")[2] for key in approvals):
        if what.startswith(RETIRE) and (id := what.removeprefix(RETIRE)) not in changes.reworded:
            changes.retired.setdefault(id, "its test was changed")
    return changes
