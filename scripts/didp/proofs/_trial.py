"""What a proof is given."""

from collections.abc import Callable
from dataclasses import dataclass

from didp.core.claims import Claim, Finding
from didp.proofs._checks import Checks
from didp.stores.work import Work


@dataclass(frozen=True)
class Trial:
    work: Work
    checks: Checks
    checkpoint: str
    earlier: list[Claim]

    @property
    def claimed(self) -> bool:
        return self.checkpoint in self.work.round.claimed


Proof = Callable[[Trial, list[str]], list[Finding]]
