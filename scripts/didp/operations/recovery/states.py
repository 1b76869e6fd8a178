"""What the two stores' recoveries share."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from didp.core.claims import Claim
from didp.core.problems import DidpError
from didp.core.round import Round
from didp.formats.text import FormatError, decode
from didp.operations.assess import prove_checkpoint
from didp.proofs._checks import Checks
from didp.stores.checklist import ChecklistStore
from didp.stores.iteration import IterationStore
from didp.stores.work import Work

HAND_EDITS = "edits made by hand since"


@dataclass(frozen=True)
class Version:
    """A state file that can be read."""

    data: bytes
    round: Round | None  # None: idle
    commit: str = ""


def readable(
    store: IterationStore | ChecklistStore, data: bytes | None, commit: str = ""
) -> Version | None:
    with suppress(FormatError, DidpError):
        return Version(data, store.parse(decode(data).text), commit) if data else None
    return None


def committed_versions(store: IterationStore | ChecklistStore) -> Iterator[Version]:
    versions = store.project.git.versions(store.path)
    return (found for commit, data in versions if (found := readable(store, data, commit)))


def claim_what_holds(work: Work) -> None:
    """Claim each step that the files alone prove, up to the first that takes a run or a word."""
    earlier: list[Claim] = []
    for id in work.sequence[:-1]:
        try:
            claim = prove_checkpoint(work, Checks("none"), id, earlier)[0]
        except DidpError:
            return
        verdicts = {finding.verdict for finding in claim.findings or ()}
        on_files = verdicts == {"holds"} or (
            verdicts == {"holds", "attested"} and not work.store.linear
        )
        if not on_files or work.checkpoint(id).leave:
            return
        earlier.append(claim)
        work.round.claimed.append(id)
