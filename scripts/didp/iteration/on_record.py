"""The acceptance items that the journal shows to be proven."""

from didp.engine.model.claims import PROVEN
from didp.engine.model.on_record import claims_on_record
from didp.engine.model.route import Assessment
from didp.iteration.acceptance_rows import acceptance_rows
from didp.iteration.iteration import Iteration


def proven_on_record(work: Iteration) -> list[str]:
    claims = claims_on_record(work.workflow, work.round, work.ledger)
    rows = acceptance_rows(work, Assessment(claims, None))
    return [row["id"] for row in rows if row["proof"] == "holds" and row["strength"] in PROVEN]
