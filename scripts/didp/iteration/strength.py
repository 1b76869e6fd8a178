"""How much the passing check of an item or a task shows."""

from dataclasses import replace

from didp.engine.model.claims import Finding
from didp.engine.proofs.context import ProofContext
from didp.iteration.iteration import Iteration
from didp.iteration.proofs.old_tests import awaits_a_person
from didp.iteration.provers import prover_for
from didp.proving.change import BaselineUnavailable
from didp.proving.terms import Command
from didp.proving.verdict import BlindSpots, Judgement, in_words

NOT_REPLAYED = Judgement("passes", "it has not been replayed on these files", "unknown")
AWAITS_A_PERSON = Judgement(
    "passes", "an old test was changed, which is for a person to judge", "unknown"
)


def measure_strength(
    context: ProofContext[Iteration], command: Command, *, keeps: bool
) -> Judgement:
    """For a command that passes on the present files. Raises Interrupted."""
    try:
        found = prover_for(context).strength(command, keeps=keeps) or NOT_REPLAYED
    except BaselineUnavailable as error:
        return Judgement("passes", str(error), "impossible")
    # A test that was bent to fit wrong code fails on the old code too.
    if found.gap == "none" and (waiting := awaits_a_person(context)) is not False:
        return AWAITS_A_PERSON if waiting else NOT_REPLAYED
    return found


def with_strength(run: Finding, judgement: Judgement, spots: BlindSpots | None = None) -> Finding:
    """The evidence says what was `seen` of a proof, and `why` for all that was not shown."""
    evidence: dict[str, str] = {"strength": judgement.strength}
    if judgement.gap == "none":
        evidence["seen"] = in_words(judgement, run.evidence["run"], spots)
    if why := judgement.caveat if judgement.gap == "none" else judgement.seen:
        evidence["why"] = why
    return replace(run, evidence=run.evidence | evidence)
