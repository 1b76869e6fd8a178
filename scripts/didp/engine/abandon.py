"""`abandon`: archive the round as given up. The code stays as it is."""

from didp.engine.plugins import do_chores
from didp.engine.session import Session
from didp.engine.transitions import require_under_way


def abandon(session: Session, reason: str) -> str:
    work = session.work
    require_under_way(work)
    work.record("abandon", f"Abandoned: {reason}", reason=reason)
    do_chores(work, work.workflow.abandon, work.current or "", moving=True)
    work.save()
    work.store.clear()
    session.slot.work = None
    return f"{work.round.id} is abandoned. Its code is untouched."
