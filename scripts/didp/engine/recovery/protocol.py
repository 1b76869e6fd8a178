"""What `recover` and the merge driver ask of a kind of workflow."""

from typing import Literal, Protocol

from didp.engine.model.events import Event
from didp.engine.model.round import Round
from didp.engine.recovery.report import RecoveryReport

MergeRule = Literal[
    "state",
    "journal",
    "generated",  # this branch's version wins
    "entries",  # both sides' lines stay, each once
    "passages",  # both sides' text stays
    "answers",  # what both added stays; where both changed a passage, this branch's wins
]


class Recovery(Protocol):
    def recover(self, report: RecoveryReport, wanted_id: str | None) -> None: ...

    def start_afresh(self, report: RecoveryReport) -> None: ...

    def merge_rules(self, candidates: list[str]) -> dict[str, MergeRule]:
        """Its files: those with a fixed name, and those among `candidates`."""

    def gives_way(self, mine: Round, other: Round) -> bool:
        """Two branches are at different rounds, and this one's has ended."""

    def collide(self, mine: list[Event], other: list[Event]) -> bool:
        """These two journals are about different work that got one name."""
        return False

    def separate(self, report: RecoveryReport, journal: str) -> None:
        """Give one of two such rounds another name."""
        return
