"""What a proof is given."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

from didp.engine.model.claims import Claim
from didp.engine.storage.loaded_round import LoadedRound
from didp.proving.checks import Checks

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    W = TypeVar("W", bound=LoadedRound, default=LoadedRound, covariant=True)
else:
    from typing import TypeVar

    W = TypeVar("W")


@dataclass(frozen=True)
class ProofContext(Generic[W]):
    work: W
    checks: Checks
    checkpoint: str
    earlier: list[Claim]

    @property
    def claimed(self) -> bool:
        return self.checkpoint in self.work.round.claimed
