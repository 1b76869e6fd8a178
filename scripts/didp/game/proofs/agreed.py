"""`agreed`: the feature's rules are in PROJECT.md."""

from didp.engine.model.claims import HOLDS, Finding, unmet
from didp.engine.model.workflow import Usage
from didp.engine.proofs.context import ProofContext
from didp.engine.proofs.files import missing_file
from didp.game.design_store import DESIGN_PATH, read_design
from didp.system.problems import Problem, warning

USAGE = Usage(store="checklist")
_MOST_RULES = 4


def prove(context: ProofContext, _: list[str]) -> list[Finding]:
    design = read_design(context.work.project)
    if design is None:
        return [missing_file(DESIGN_PATH, "is missing")]
    feature = design.feature(context.work.round.title)
    if not feature or not feature.filled:
        message = f"the rules of this feature are not in {DESIGN_PATH}"
        return [
            unmet(Problem("unanswered", message, "Ask, then run `didp answer KEY '<answer>'`."))
        ]
    if len(feature.rules) > _MOST_RULES and not context.claimed:
        fix = f"Keep {_MOST_RULES} in {DESIGN_PATH}, and save the others with `didp note idea -`."
        return [Finding("holds", warning("feature_too_big", "this is more than one feature", fix))]
    return [HOLDS]
