"""`design`: all four parts of Core Mechanics in PROJECT.md are filled in."""

from didp.engine.model.claims import HOLDS, Finding, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import absence, missing_file
from didp.game.design_store import DESIGN_PATH, read_design
from didp.system.problems import Problem

USAGE = Usage(store="checklist")
_PARTS = {
    "components": "what is on the table",
    "turns": "how turns go",
    "round_end": "how a round ends",
    "game_end": "how the game ends",
}


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    design = read_design(context.work.project)
    if (why := absence(context.work, DESIGN_PATH)) or design is None:
        return [missing_file(DESIGN_PATH, why or "is missing")]
    return [HOLDS if key in design.answers else _unsaid(key) for key in _PARTS]


def _unsaid(key: str) -> Finding:
    message = f"{DESIGN_PATH} does not say {_PARTS[key]}"
    return unmet(
        Problem("section_empty", message, f"Ask, then run `didp answer {key} '<answer>'`.")
    )
