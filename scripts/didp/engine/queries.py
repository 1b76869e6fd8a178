"""`status`, `checkpoints`, `validate` and `log`: they change no tracked file."""

from dataclasses import replace

from didp.engine.model.ledger import Event
from didp.engine.position import Position, position_of
from didp.engine.proofs.check_runner import Checks
from didp.engine.session import Request, read
from didp.engine.storage.journal import Journal
from didp.iteration.layout import journal_of
from didp.system.problems import refusal


def look(request: Request) -> list[Position]:
    """One position, or one for each workflow if several are under way."""
    session = read(request, Checks("none"))
    several = not request.workflow and len(session.active) > 1
    return [
        position_of(session, slot).as_glance()
        for slot in (session.active if several else [session.slot])
    ]


def validate(request: Request, *, fresh: bool, finished: bool = False) -> list[Position]:
    """This is the gate in CI, so without `--workflow` nothing is left out. Worst first."""
    from didp.iteration.gate import examine

    session = read(request, Checks("all"), trust_cache=not fresh)
    slots = [session.slot if request.workflow else session.unasked_slot]
    if not request.workflow:
        slots += [s for s in session.slots.values() if s is not slots[0] and (s.work or s.error)]
    doubts = examine(session, finished=finished) if fresh or finished else []
    positions = []
    for slot in slots:
        found = position_of(session, slot).as_glance()
        unproven = any(claim.claimed and claim.verdict == "unchecked" for claim in found.claims)
        own = doubts if slot is next((s for s in slots if s.store.linear), slots[0]) else []
        positions.append(
            replace(
                found,
                problems=[*found.problems, *own],
                sound=found.sound and not unproven and all(p.severity != "error" for p in own),
                needs_flag=found.needs_flag or len(slots) > 1,
            )
        )
    return sorted(positions, key=lambda found: found.sound)


def journal_events(request: Request, id: str | None) -> list[Event]:
    session = read(request, Checks("none"))
    if id:
        events = Journal(session.project.files, journal_of(id)).events
        if not events:
            raise refusal(
                "unknown_id", f"specs/{id} has no journal", "Give the name of a folder in specs/."
            )
        return events
    if session.slot.error:
        raise session.slot.error
    return session.slot.work.journal.events if session.slot.work else []
