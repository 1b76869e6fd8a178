"""Remember which question a person was last shown, so that their yes is for no other."""

from collections.abc import Collection

from didp.engine.model.claims import Ask
from didp.engine.storage.loaded_round import LoadedRound

_NAME = "shown"


def remember_shown(work: LoadedRound, asks: Collection[Ask]) -> None:
    entry = {_visit(work): list(map(_identity, asks))}
    if work.project.cache.load(_NAME) != entry:
        work.project.cache.store(_NAME, entry)


def is_as_shown(work: LoadedRound, ask: Ask) -> bool:
    """False for what has come up or changed since the last question.

    If this clone has shown none, the person comes with their own reading.
    """
    shown = work.project.cache.load(_NAME).get(_visit(work))
    return not shown or _identity(ask) in shown


def _visit(work: LoadedRound) -> str:
    """Changes when the work moves, and with each approval."""
    return f"{work.round.id} {work.ledger.moved_at} {sorted(work.ledger.approvals.items())}"


def _identity(ask: Ask) -> str:
    return f"{ask.key} {ask.digest}"
