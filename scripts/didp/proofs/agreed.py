"""`agreed`: the feature's rules are in PROJECT.md."""

from didp.core.claims import HOLDS, Finding, unmet
from didp.core.problems import Problem, warning
from didp.core.workflow import Usage
from didp.proofs._files import missing_file
from didp.proofs._trial import Trial
from didp.stores.design import DESIGN_PATH, read_design

USAGE = Usage(store="checklist")
_MOST_RULES = 4


def prove(trial: Trial, _: list[str]) -> list[Finding]:
    design = read_design(trial.work.project)
    if design is None:
        return [missing_file(DESIGN_PATH, "is missing")]
    feature = design.feature(trial.work.round.title)
    if not feature or not feature.filled:
        message = f"the rules of this feature are not in {DESIGN_PATH}"
        return [
            unmet(Problem("unanswered", message, "Ask, then run `didp answer KEY '<answer>'`."))
        ]
    if len(feature.rules) > _MOST_RULES and not trial.claimed:
        fix = f"Keep {_MOST_RULES} in {DESIGN_PATH}, and save the others with `didp note idea -`."
        return [Finding("holds", warning("feature_too_big", "this is more than one feature", fix))]
    return [HOLDS]
