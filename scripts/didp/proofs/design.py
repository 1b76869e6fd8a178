"""`design`: all four parts of Core Mechanics in PROJECT.md are filled in."""

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem
from didp.core.workflow import Usage
from didp.proofs._files import absence, missing_file
from didp.proofs._trial import Trial
from didp.stores.design import DESIGN_PATH, read_design

USAGE = Usage(store="checklist")
_PARTS = {
    "components": "what is on the table",
    "turns": "how turns go",
    "round_end": "how a round ends",
    "game_end": "how the game ends",
}


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    design = read_design(trial.work.project)
    if (why := absence(trial.work, DESIGN_PATH)) or design is None:
        return [missing_file(DESIGN_PATH, why or "is missing")]
    return [HOLDS if key in design.answers else _unsaid(key) for key in _PARTS]


def _unsaid(key: str) -> Finding:
    message = f"{DESIGN_PATH} does not say {_PARTS[key]}"
    return unmet(
        Problem("section_empty", message, f"Ask, then run `didp answer {key} '<answer>'`.")
    )
