"""What a proof is given."""

from collections.abc import Callable
from dataclasses import dataclass

from didp.engine.model.claims import Claim, Finding
from didp.engine.proofs.check_runner import Checks
from didp.engine.storage.loaded_round import LoadedRound


@dataclass(frozen=True)
class ProofContext:
    work: LoadedRound
    checks: Checks
    checkpoint: str
    earlier: list[Claim]

    @property
    def claimed(self) -> bool:
        return self.checkpoint in self.work.round.claimed


Proof = Callable[[ProofContext, list[str]], list[Finding]]
